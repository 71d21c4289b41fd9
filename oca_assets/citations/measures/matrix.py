"""One year's links between journals, as a sparse matrix."""

from scipy.sparse import csr_array

from oca_assets.core.database import Database, Relation


def numbered(db: Database, journals: Relation) -> Relation:
    """With each journal's `place` in the matrix. The order fixes that of every sum."""
    place = "(row_number() OVER (ORDER BY journal_number) - 1)::INTEGER AS place"
    return db.store(journals.select(f"*, {place}"))


def link_matrix(db: Database, pairs: Relation, journals: Relation) -> csr_array:
    """A row for each citing journal and a column for each cited one, of the `numbered` journals."""
    cells = db.sql(
        """
        SELECT citing.place AS citing, cited.place AS cited, links::DOUBLE AS links
        FROM {{ pairs }}
        JOIN {{ journals }} AS citing ON citing.journal_number = citing_journal_number
        JOIN {{ journals }} AS cited ON cited.journal_number = cited_journal_number
        """,
        pairs=pairs,
        journals=journals,
    ).fetchnumpy()
    size = db.count(journals)
    return csr_array((cells["links"], (cells["citing"], cells["cited"])), shape=(size, size))
