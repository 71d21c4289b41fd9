"""A page for each journal."""

from dataclasses import dataclass

from oca_assets.citations.citing import citing_journals
from oca_assets.core.database import Relation
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.schema.articles import ARTICLE_LINKS, COVERAGE
from oca_assets.schema.citations import JOURNAL_CITATION_FLOWS
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS
from oca_assets.schema.profiles import JOURNAL_PROFILES, MEASURES
from oca_assets.schema.sources import JOURNAL_IDENTITIES
from oca_assets.storage.results import Results

RIVALS = "rivals"  # the journals that have scores and no page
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
    missing = db.sql(
        """
        SELECT scielo_journal_key(scielo_journal_id, scielo_issns, scielo_journal_title)
                AS journal_key,
            scielo_year AS year, title, dois[1] AS doi, scielo_pid_v2[1] AS pid, reason
        FROM {{ links }} WHERE reason IS NOT NULL AND scielo_year IN {{ years }}
        """,
        links=results.rows_if_any(ARTICLE_LINKS),
        years=results.years(COVERAGE),
    )
    given = {
        "directory": directory,
        "scores": results.rows(JOURNAL_SCORES),
        "categories": categories,
        "citing": citing,
        "missing": db.store(missing),
        "profiles": results.rows_if_any(JOURNAL_PROFILES),
        "measures": MEASURES,
        "periods": results.periods,
    }
    paged, scored = db.count(with_page), db.count(directory.filter("has_page OR len(years) > 0"))
    for folder, positions in (("journals", range(paged)), (RIVALS, range(paged, scored))):
        for first in positions[::_PAGES_AT_ONCE]:
            pages = db.query(
                "publishing/report/journal_pages.sql",
                first=first,
                last=min(first + _PAGES_AT_ONCE, positions.stop) - 1,
                shared=None if folder == RIVALS else shared,
                **given,
            )
            files.write_page_data(folder, pages.fetchall())
