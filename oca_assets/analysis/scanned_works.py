"""What only the scan knows of a journal's works: their titles, and those that do not count."""

from dataclasses import dataclass

from oca_assets.analysis.explanations import Row
from oca_assets.core.database import records
from oca_assets.core.errors import InputError
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.core.sql import literal
from oca_assets.linking.journals import identified_works
from oca_assets.publishing.evaluation.period import Period
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.sources import JOURNAL_IDENTITIES, OPENALEX_SCAN
from oca_assets.sources.openalex.countable import is_countable
from oca_assets.sources.titles import plain_title


@dataclass(frozen=True)
class ScannedWorks:
    titles: dict[str, str]  # by work id
    uncounted: list[Row]


def scanned_works(period: Period, journal_id: str) -> ScannedWorks | None:
    """In one pass. None where the home has no scan, as when it was copied without its cache."""
    results, db = period.results, period.results.db
    try:
        scan = results.rows(OPENALEX_SCAN) if results.has(OPENALEX_SCAN) else None
    except InputError as error:  # no figure rests on it
        log.warning(str(error))
        return None
    if scan is None:
        return None
    its = f"journal_id = {literal(journal_id)}"
    identities = db.empty(JOURNAL_IDENTITIES.types())
    if results.has(JOURNAL_IDENTITIES):
        identities = results.rows(JOURNAL_IDENTITIES)
    (sources,) = db.row(
        "SELECT as_set(list_append(list(source_number), openalex_number('S', {{ id }})))"
        " FROM {{ identities }} WHERE journal_id = {{ id }}",
        identities=identities,
        id=journal_id,
    )
    counted = period.rows(MERGED_DATA).filter(its).select("openalex_number('W', work_id)")
    near = db.query(
        "analysis/scanned_works.sql",
        scan=scan,
        counted=counted,
        years=period.years,
        sources=sources,
    )
    types, exclude_retracted = results.origin["counted_types"], results.origin["exclude_retracted"]
    works = records(
        db.query(
            "analysis/uncounted_reasons.sql",
            works=identified_works(db, db.store(near), identities),
            is_countable=is_countable(
                Settings(counted_types=types, exclude_retracted=exclude_retracted)
            ),
            counts_unless_retracted=is_countable(Settings(counted_types=types)),
            journal_id=journal_id,
        )
    )
    titles = {work["work_id"]: plain_title(work["title"]) for work in works if work["title"]}
    return ScannedWorks(titles, [work for work in works if work["reason"]])
