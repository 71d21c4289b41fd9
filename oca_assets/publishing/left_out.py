"""What the journals' figures leave out, for the readers that show those figures."""

from collections.abc import Sequence

from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.linking.journals import identified_works
from oca_assets.schema.articles import ARTICLE_LINKS, JOURNAL_WORKS, MERGED_DATA
from oca_assets.schema.indicators import PARTIAL_JOURNALS
from oca_assets.schema.sources import JOURNAL_IDENTITIES, OPENALEX_SCAN
from oca_assets.sources.openalex.countable import journal_works
from oca_assets.storage.results import Results


def works_in_journals(results: Results, years: Sequence[int]) -> Relation | None:
    """The rows of `journal_works`, counted or not. None if the home cannot give them."""
    for table in (JOURNAL_WORKS, OPENALEX_SCAN, JOURNAL_IDENTITIES):
        results.add_current(table)
    try:
        if results.has(JOURNAL_WORKS, years):
            return results.rows_in(JOURNAL_WORKS, years)
        # A selection of assets has left that table out.
        return _from_the_scan(results, years) if results.has(OPENALEX_SCAN) else None
    except InputError as error:  # no score rests on these rows
        log.warning(str(error))
        return None


def _from_the_scan(results: Results, years: Sequence[int]) -> Relation:
    live = results.db.sql(
        # A home of format 1 does not know paratext.
        "SELECT * REPLACE (coalesce(is_paratext, false) AS is_paratext)"
        " FROM {{ scan }} WHERE publication_year IN {{ years }}",
        scan=results.rows(OPENALEX_SCAN),
        years=years,
    )
    if results.has(JOURNAL_IDENTITIES):
        live = identified_works(results.db, live, results.rows(JOURNAL_IDENTITIES))
    method = {name: results.origin[name] for name in JOURNAL_WORKS.settings}
    return journal_works(results.db, live, Settings(**method))


def retractions(results: Results, years: Sequence[int], works: Relation | None) -> Relation | None:
    """`retracted_count` by `journal_id` and `publication_year`; None if the home cannot tell.

    `works` are those of `works_in_journals`.
    """
    db = results.db
    if not results.origin["exclude_retracted"]:
        merged = results.rows_in(MERGED_DATA, years)
        if db.count(merged.filter("is_retracted IS NULL")):
            return None
        retracted = merged.filter("is_retracted = 1 AND journal_id IS NOT NULL")
        return db.store(
            retracted.aggregate("journal_id, publication_year, count(*) AS retracted_count")
        )
    results.add_current(ARTICLE_LINKS)
    if works is None or not results.has(ARTICLE_LINKS):
        return None
    links = results.rows(ARTICLE_LINKS)
    if db.count(links.filter("counts_unless_retracted IS NULL")):  # stored by version 0.2.0
        return None
    return db.store(db.query("publishing/retractions.sql", links=links, works=works, years=years))


def partial_years(results: Results) -> Relation:
    """The rows of `partial_journals` in the selected years."""
    results.require(optional=[PARTIAL_JOURNALS])
    return results.rows_if_any(PARTIAL_JOURNALS)
