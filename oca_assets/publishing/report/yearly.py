"""What is known of a journal in each year. A list and a journal's page show the same rows."""

from oca_assets.core.database import Database, Relation
from oca_assets.linking.journals import listed_journals
from oca_assets.publishing.left_out import retractions, works_in_journals
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.schema.articles import COVERAGE
from oca_assets.schema.citation_measures import JOURNAL_INDICATORS
from oca_assets.schema.common import REASONS
from oca_assets.schema.indicators import JOURNAL_SCORES
from oca_assets.schema.sources import JOURNALS
from oca_assets.storage.results import Results

_WHO_CITES_YEARS = 5

# With the decimals that each is shown with.
INDICATORS = {
    "impact_2y": 2,
    "impact_2y_without_self": 2,
    "self_citation_pct": 1,
    "impact_5y": 2,
    "citations_per_item_4y": 2,
    "h5_index": 0,
    "source_normalised_impact": 2,
    "network_share_pct": 4,
    "network_influence": 2,
}


def journal_memberships(results: Results, directory: Relation) -> Relation:
    """Its collections and its country's code, in every year that a list can have."""
    built = sorted({*results.years(JOURNAL_SCORES), *results.years(COVERAGE)})
    named = directory.select(
        "journal_key AS journal_id, issns AS journal_issns,"
        " [openalex_url('', id) FOR id IN ids] AS journal_other_ids"
    )
    return results.db.store(
        results.db.query(
            "publishing/report/memberships.sql",
            directory=directory,
            scores=results.rows(JOURNAL_SCORES),
            coverage=results.rows(COVERAGE),
            listed=listed_journals(results.db, results.rows_if_any(JOURNALS), named, built),
            years=range(built[0], max(built[-1], _last_citing_year(results)) + 1),
            last_built=built[-1],
        )
    )


def journal_retractions(results: Results, directory: Relation) -> Relation:
    """Only the years in which it has any."""
    db, years = results.db, results.years(JOURNAL_SCORES)
    found = retractions(results, years, works_in_journals(results, years))
    if found is None:
        return db.empty({"position": "BIGINT", "year": "INTEGER", "retracted": "BIGINT"})
    columns = "position, publication_year AS year, retracted_count AS retracted"
    return db.store(
        found.join(directory.select("journal_id, position"), "journal_id").select(columns)
    )


def _last_citing_year(results: Results) -> int:
    return results.selection.end_year or results.periods.last_citing_year


def journal_coverage(results: Results, directory: Relation) -> Relation:
    return results.db.store(
        results.db.query(
            "publishing/report/coverage.sql",
            coverage=results.rows(COVERAGE),
            directory=directory,
            reasons=REASONS,
        )
    )


def journal_indicators(results: Results, directory: Relation) -> Relation:
    """From the report's first year on. Without the citation graph there are none."""
    db = results.db
    return db.store(
        db.query(
            "publishing/report/indicators.sql",
            indicators=results.rows_if_any(JOURNAL_INDICATORS),
            directory=directory,
            shown=list(INDICATORS),
            first=results.years(JOURNAL_SCORES)[0],
            last=_last_citing_year(results),
        )
    )


def latest_complete_years(indicators: Relation) -> list[int]:
    """The citing years that a page sums who cites it over. If none is complete, any will do."""
    years = _years(indicators.filter("is_complete = 1")) or _years(indicators)
    return years[-_WHO_CITES_YEARS:]


def _years(rows: Relation) -> list[int]:
    return sorted(year for (year,) in rows.select("year").distinct().fetchall())


def write_by_year(
    db: Database, name: str, rows: Relation, memberships: Relation, files: SiteFiles
) -> list[int]:
    """Returns the years that have rows."""
    years = _years(rows)
    for year in years:
        (own,) = db.row(
            """
            SELECT json_list(list(
                json_array(position, collections, country, figures) ORDER BY position
            ))
            FROM {{ rows }} JOIN {{ memberships }} USING (position, year) WHERE year = {{ year }}
            """,
            rows=rows,
            memberships=memberships,
            year=year,
        )
        files.write_data(f"{name}-{year}", own)
    return years
