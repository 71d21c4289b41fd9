"""The rows that the links give for some years."""

from collections.abc import Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.linking.journals import journal_facts
from oca_assets.schema.columns import Periods
from oca_assets.schema.common import REASONS


def merged_rows(
    db: Database,
    works: Relation,
    links: Relation,
    identities: Relation,
    years: Sequence[int],
    periods: Periods,
) -> Relation:
    return db.query(
        "linking/merged_rows.sql",
        works=works,
        links=links,
        journal_facts=journal_facts(db, identities, links),
        years=years,
        periods=periods,
    )


def unmatched_articles(db: Database, links: Relation, years: Sequence[int]) -> Relation:
    return db.sql(
        """
        SELECT *, scielo_journal_title AS journal_title, scielo_issns AS journal_issns,
            [w.work_id FOR w IN works] AS linked_work_ids
        FROM {{ links }}
        WHERE reason IS NOT NULL AND scielo_year IN {{ years }}
        """,
        links=links,
        years=years,
    )


def coverage(db: Database, links: Relation, years: Sequence[int]) -> Relation:
    return db.query("linking/coverage.sql", links=links, years=years, reasons=REASONS)
