"""A page for each journal."""

from dataclasses import dataclass

from oca_assets.citations.citing import citing_journals
from oca_assets.core.database import Relation
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.schema.citations import JOURNAL_CITATION_FLOWS
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS
from oca_assets.schema.sources import JOURNAL_IDENTITIES
from oca_assets.storage.results import Results

_PAGES_AT_ONCE = 5000  # DuckDB cannot spill the lists that a page is made of
_MOST_ROWS = 8  # of categories, and of citing journals


@dataclass(frozen=True)
class SharedRows:
    """What the lists show too. All but `labels` have the journal's `position`."""

    labels: Relation
    memberships: Relation
    retractions: Relation
    access: Relation
    coverage: Relation
    indicators: Relation
    standings: Relation


def write_journal_pages(
    results: Results,
    directory: Relation,
    shared: SharedRows,
    citing_years: list[int],
    files: SiteFiles,
) -> None:
    db, with_page = results.db, directory.filter("has_page")
    categories = db.store(
        db.query(
            "publishing/report/main_categories.sql",
            metrics=results.rows(METRICS),
            journals=with_page,
            labels=shared.labels,
            most=_MOST_ROWS,
        )
    )
    citing = None
    if citing_years:
        flows, identities = map(results.rows, (JOURNAL_CITATION_FLOWS, JOURNAL_IDENTITIES))
        citing = citing_journals(db, flows, identities, with_page, citing_years, _MOST_ROWS)
    for first in range(0, db.count(with_page), _PAGES_AT_ONCE):
        pages = db.query(
            "publishing/report/journal_pages.sql",
            directory=directory,
            first=first,
            last=first + _PAGES_AT_ONCE - 1,
            scores=results.rows(JOURNAL_SCORES),
            categories=categories,
            citing=citing,
            shared=shared,
            periods=results.periods,
        )
        files.write_pages("journal.html", pages.fetchall())
