"""What the journals' figures leave out, for the readers that show those figures."""

from collections.abc import Sequence
from functools import reduce

from oca_assets.core.database import Relation
from oca_assets.schema.articles import ARTICLE_LINKS, JOURNAL_WORKS, MERGED_DATA
from oca_assets.schema.columns import Table
from oca_assets.schema.indicators import PARTIAL_JOURNALS
from oca_assets.storage.results import Results


def retractions(results: Results, years: Sequence[int]) -> Relation | None:
    """`retracted_count` by `journal_id` and `publication_year`; None if the home cannot tell."""
    db = results.db

    def rows(table: Table) -> Relation:
        return reduce(Relation.union, (results.rows(table, year=year) for year in years))

    if not results.origin["exclude_retracted"]:
        merged = rows(MERGED_DATA)
        if db.count(merged.filter("is_retracted IS NULL")):
            return None
        retracted = merged.filter("is_retracted = 1 AND journal_id IS NOT NULL")
        return db.store(
            retracted.aggregate("journal_id, publication_year, count(*) AS retracted_count")
        )
    for table in (ARTICLE_LINKS, JOURNAL_WORKS):
        results.add_current(table)
    if not results.has(ARTICLE_LINKS) or not results.has(JOURNAL_WORKS, years):
        return None
    links = results.rows(ARTICLE_LINKS)
    if db.count(links.filter("counts_unless_retracted IS NULL")):  # stored by version 0.2.0
        return None
    works = rows(JOURNAL_WORKS)
    return db.store(db.query("publishing/retractions.sql", links=links, works=works, years=years))


def partial_years(results: Results) -> Relation:
    """The rows of `partial_journals` in the selected years."""
    results.require(optional=[PARTIAL_JOURNALS])
    return results.rows_if_any(PARTIAL_JOURNALS)
