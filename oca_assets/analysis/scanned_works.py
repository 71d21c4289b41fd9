"""What the merged rows lack of a journal's works: their titles, and those that do not count."""

from dataclasses import dataclass

from oca_assets.analysis.explanations import Row
from oca_assets.publishing.evaluation.period import Period
from oca_assets.sources.titles import plain_title


@dataclass(frozen=True)
class ScannedWorks:
    titles: dict[str, str]  # by work id
    uncounted: list[Row]


def scanned_works(period: Period, journal_id: str) -> ScannedWorks | None:
    """None where the home has neither `journal_works` for these years nor its cache."""
    if (rows := period.works_in_journals) is None:
        return None
    works = period.results.db.records(
        """
        SELECT openalex_url('W', work_number) AS work_id, title, publication_year, type, reason,
            doi_url(doi) AS doi
        FROM {{ rows }} WHERE journal_number = openalex_number('S', {{ journal_id }})
        ORDER BY reason DESC, type, work_number
        """,
        rows=rows,
        journal_id=journal_id,
    )
    titles = {work["work_id"]: plain_title(work["title"]) for work in works if work["title"]}
    return ScannedWorks(titles, [work for work in works if work["reason"]])
