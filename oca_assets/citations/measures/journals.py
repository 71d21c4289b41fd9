"""The journals of the citation graph."""

from scipy.sparse import csr_array

from oca_assets.core.database import Database, Relation
from oca_assets.core.matrices import cells_as_matrix


def link_matrix(db: Database, pairs: Relation, journals: Relation) -> csr_array:
    """A row for each citing journal and a column for each cited one, of the `indexed` journals."""
    cells = db.sql(
        """
        SELECT citing.index, cited.index, links::DOUBLE FROM {{ pairs }}
        JOIN {{ journals }} AS citing ON citing.journal_number = citing_journal_number
        JOIN {{ journals }} AS cited ON cited.journal_number = cited_journal_number
        """,
        pairs=pairs,
        journals=journals,
    )
    return cells_as_matrix(cells, len(journals), len(journals))


def journal_titles(identities: Relation) -> Relation:
    """`journal_number` and `journal_title`, from `journal_identities`."""
    own = identities.filter("source_id = journal_id")
    return own.select("source_number AS journal_number, journal.title AS journal_title")
