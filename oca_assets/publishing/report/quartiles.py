"""The ranking over several years, as `oca evaluate` gives it."""

from collections.abc import Iterator, Sequence

from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError
from oca_assets.core.settings import Level
from oca_assets.core.text import years_text
from oca_assets.indicators.cohorts import reference_set, scored_years
from oca_assets.indicators.evaluation import (
    journal_categories,
    pooled_intervals,
    pooled_journals,
    rank_journals,
)
from oca_assets.publishing.evaluation.default_years import whole_levels
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.schema.columns import Span
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS
from oca_assets.storage.results import Results

_LIST = """
    SELECT json_list(list(
        json_array(position, collections, country, id, figures)
        ORDER BY position, in_category DESC, id
    ))
    FROM standings WHERE view = {{ view }}
"""


def period_id(years: range) -> str:
    return f"{years[0]}-{years[-1]}"


def levels_by_period(results: Results, periods: Sequence[range]) -> dict[range, list[Level]]:
    found = {years: whole_levels(results, years) for years in periods}
    for years, levels in found.items():
        if not levels:
            built = years_text(results.years(METRICS))
            fault = f"cannot be ranked over {period_id(years)}: the report's years are {built}"
            raise InputError(results.home, fault)
    return found


def ranked_spans(results: Results, years: range, spans: Sequence[Span]) -> list[Span]:
    """Those that `oca evaluate` accepts: every year of the period has scores over them."""
    return [s for s in spans if all(year in scored_years(s, results.periods) for year in years)]


def write_quartiles(
    results: Results,
    listed: Relation,
    labels: Relation,
    periods: dict[range, list[Level]],
    spans: Sequence[Span],
    retractions: Relation,
    files: SiteFiles,
) -> Relation:
    """Returns the rows of all the lists, for the journals' pages."""
    db = results.db
    db.execute(
        "CREATE OR REPLACE TEMP TABLE standings (position BIGINT, view TEXT, collections TEXT,"
        " country TEXT, id TEXT, category TEXT, in_category BIGINT, figures JSON)"
    )
    for years, levels in periods.items():
        scored = ranked_spans(results, years, spans)
        for level in levels:
            with db.scope():
                for span, ranked in _ranked(results, listed, years, level, scored):
                    view = f"{period_id(years)}-{level}-{span.name}"
                    query = "publishing/report/standings.sql"
                    rows = db.query(
                        query,
                        ranked=ranked,
                        listed=listed,
                        labels=labels,
                        level=level,
                        view=view,
                        retractions=retractions,
                        years=years,
                    )
                    db.execute("INSERT INTO standings BY NAME FROM {{ rows }}", rows=rows)
                    files.write_data(f"quartiles-{view}", db.row(_LIST, view=view)[0])
    return db.sql("FROM standings")


def _ranked(
    results: Results, listed: Relation, years: range, level: Level, spans: Sequence[Span]
) -> Iterator[tuple[Span, Relation]]:
    """The spans share their categories, and the draws of their intervals."""
    db, period = results.db, Period(results, years, level, spans[0])
    metrics, floor = period.metrics, results.origin["min_publications"]
    categories = journal_categories(db, metrics)
    if len(years) == 1:
        # The same draws. Rounded again, since an end that was moved to the estimate would give
        # width to an interval that has none.
        ends = "journal_id, round(COLUMNS('_(lower|upper)$'), 4)"
        intervals = period.rows(JOURNAL_SCORES).select(ends)
    else:
        intervals = pooled_intervals(db, listed, period.cohorts, spans, results.periods)
    has_rivals = reference_set(results.origin) != "baselines"
    for span in spans:
        journals = pooled_journals(db, metrics, span, floor)
        yield span, rank_journals(db, journals, categories, intervals, span, has_rivals)
