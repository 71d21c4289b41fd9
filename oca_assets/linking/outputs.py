"""Which works make one output ("Outputs" in docs/observatory.md)."""

from collections.abc import Sequence

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.sources.titles import normal_title

_KEYS_AT_ONCE = 20_000_000


def output_versions(
    db: Database, live_works: Relation, links: Relation, years: Sequence[int] | None = None
) -> Relation:
    """The few works that are not simply an output of their own, as a stored table.

    They are the works of SciELO's articles, of all years, and the copies of other works of `years`
    (by default, all). `output_versions.sql` has the columns.
    """
    linked = db.store(db.query("linking/linked_works.sql", links=links))
    others = db.sql(
        """
        SELECT *, hash(doi, publication_year) AS doi_key
        FROM {{ live_works }} AS works ANTI JOIN {{ linked }} USING (work_number)
        WHERE is_output(works) AND doi IS NOT NULL
            AND publication_year
                {% if years is none %}IS NOT NULL{% else %}IN {{ years }}{% endif %}
        """,
        live_works=live_works,
        linked=linked,
        years=years,
    )
    candidates = db.store(
        db.sql(
            """
            SELECT work_number, doi, publication_year, title, type, journals[1] AS journal
            FROM {{ others }} SEMI JOIN {{ repeated }} USING (doi_key)
            """,
            others=others,
            repeated=_repeated_keys(db, others),
        )
    )
    db.define(normal_title)
    return db.store(db.query("linking/output_versions.sql", linked=linked, candidates=candidates))


def output_works(
    db: Database, live_works: Relation, versions: Relation, years: Sequence[int] | None = None
) -> Relation:
    """Every live work that is an output or a version of one, with the columns of `versions`.

    The row in which `work_number = output_number` stands for the output. Nothing is stored, and
    only the columns that are asked for are read.
    """
    return db.query(
        "linking/output_works.sql", live_works=live_works, versions=versions, years=years
    )


def _repeated_keys(db: Database, works: Relation) -> Relation:
    """Each `doi_key` that several works have. They are counted a share at a time."""
    with db.scope():
        keys = db.store(works.select("doi_key"))
        shares = 1 + db.count(keys) // _KEYS_AT_ONCE
        repeated = [
            db.sql(
                "FROM {{ keys }} GROUP BY doi_key HAVING count(*) > 1",
                keys=keys.filter(f"doi_key % {shares} = {share}"),
            ).to_arrow_table()
            for share in range(shares)
        ]
    return db.store_arrow(pa.concat_tables(repeated))
