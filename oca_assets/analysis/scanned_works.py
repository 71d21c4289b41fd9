"""What the merged rows lack of a journal's works: their titles, and those that do not count."""

from dataclasses import dataclass

from oca_assets.analysis.explanations import Row
from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.linking.journals import identified_works
from oca_assets.publishing.evaluation.period import Period
from oca_assets.schema.articles import JOURNAL_WORKS
from oca_assets.schema.sources import JOURNAL_IDENTITIES, OPENALEX_SCAN
from oca_assets.sources.openalex.countable import journal_works
from oca_assets.sources.titles import plain_title


@dataclass(frozen=True)
class ScannedWorks:
    titles: dict[str, str]  # by work id
    uncounted: list[Row]


def scanned_works(period: Period, journal_id: str) -> ScannedWorks | None:
    """None where the home has neither `journal_works` for these years nor its cache."""
    try:
        rows = _journal_works(period)
    except InputError as error:  # no figure rests on it
        log.warning(str(error))
        return None
    if rows is None:
        return None
    works = period.results.db.records(
        """
        SELECT openalex_url('W', work_number) AS work_id, title, publication_year, type, reason
        FROM {{ rows }} WHERE journal_number = openalex_number('S', {{ journal_id }})
        ORDER BY reason DESC, type, work_number
        """,
        rows=rows,
        journal_id=journal_id,
    )
    titles = {work["work_id"]: plain_title(work["title"]) for work in works if work["title"]}
    return ScannedWorks(titles, [work for work in works if work["reason"]])


def _journal_works(period: Period) -> Relation | None:
    """From the whole scan, if a selection of assets has left that table out."""
    results, db = period.results, period.results.db
    results.require(if_current=[JOURNAL_WORKS])
    if results.has(JOURNAL_WORKS, period.years):
        return period.rows(JOURNAL_WORKS)
    if not results.has(OPENALEX_SCAN):
        return None
    live = db.sql(
        # A home of format 1 does not know paratext.
        "SELECT * REPLACE (coalesce(is_paratext, false) AS is_paratext)"
        " FROM {{ scan }} WHERE publication_year IN {{ years }}",
        scan=results.rows(OPENALEX_SCAN),
        years=period.years,
    )
    if results.has(JOURNAL_IDENTITIES):
        live = identified_works(db, live, results.rows(JOURNAL_IDENTITIES))
    method = {name: results.origin[name] for name in JOURNAL_WORKS.settings}
    return journal_works(db, live, Settings(**method))
