"""Every journal that the home knows of, whether or not the report has figures for it."""

from oca_assets.core.database import Relation
from oca_assets.publishing.left_out import partial_years
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.publishing.report.tables import NAMING_TABLES
from oca_assets.schema.articles import COVERAGE
from oca_assets.schema.indicators import JOURNAL_SCORES
from oca_assets.storage.results import Results


def journal_directory(results: Results, all_journals: bool) -> Relation:
    """Scores are shown for the journals in SciELO. Without a dump, or if fetched, for all."""
    db, is_fetched = results.db, bool(results.origin.get("fetched"))
    naming = {table.name: results.rows_if_any(table) for table in NAMING_TABLES}
    return db.store(
        db.query(
            "publishing/report/directory.sql",
            scores=results.rows(JOURNAL_SCORES),
            coverage=results.rows(COVERAGE),
            all=all_journals or results.origin["scielo"] is None or is_fetched,
            is_fetched=is_fetched,
            partial=partial_years(results),
            **naming,
        )
    )


def write_directory(results: Results, directory: Relation, files: SiteFiles) -> None:
    """The lists name a journal by its position. Only a search loads `names`."""
    journals, names = results.db.row(
        """
        SELECT
            json_list(list([page, title] ORDER BY position) FILTER (has_page)),
            json_list(list(json_array(
                title, other_titles || issns || ids, years, scielo_years, left_out, partial_years,
                if(has_page OR len(years) > 0, page, NULL), has_page
            ) ORDER BY position))
        FROM {{ directory }}
        """,
        directory=directory,
    )
    files.write_data("journals", journals)
    files.write_data("names", names)
