"""The ranking over several years, as `oca evaluate` gives it."""

from collections.abc import Iterator, Sequence

from oca_assets.core.database import Relation, records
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
from oca_assets.publishing.evaluation.notes import journal_notes, known_journals
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.publishing.words import Words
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
    earlier: Results | None,
    listed: Relation,
    labels: Relation,
    periods: dict[range, list[Level]],
    spans: Sequence[Span],
    retractions: Relation,
    words: Words,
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
        cautions = _cautions(Period(results, years, levels[0], spans[0]), listed, words)
        for level in levels:
            with db.scope():
                before = _earlier_ranks(earlier, years, level, scored)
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
                        cautions=cautions,
                        before=before.get(span),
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


def _cautions(period: Period, listed: Relation, words: Words) -> Relation:
    """Those that hold at every level and over every span."""
    db = period.results.db
    years = [y for (y,) in period.rows(METRICS).select("publication_year").distinct().fetchall()]
    rows = (
        listed.join(period.journals.select("journal_id, publication_years_count"), "journal_id")
        .join(
            known_journals(period, sorted(years)).select("journal_id, COLUMNS('year')"),
            "journal_id",
        )
        .join(period.coverage.select("journal_id, COLUMNS('_count$')"), "journal_id", "left")
    )
    release = period.results.periods.release_date
    found = (
        {"position": row["position"], "cautions": text}
        for row in records(rows)
        if (text := " ".join(journal_notes(row, len(years), release, words)))
    )
    return db.from_records(found, {"position": "BIGINT", "cautions": "VARCHAR"})


def _earlier_ranks(
    earlier: Results | None, years: range, level: Level, spans: Sequence[Span]
) -> dict[Span, Relation]:
    """Over the same years, for the spans that the earlier edition has."""
    if earlier is None or level not in whole_levels(earlier, years):
        return {}
    db, metrics = earlier.db, Period(earlier, years, level, spans[0]).metrics
    categories, floor = journal_categories(db, metrics), earlier.origin["min_publications"]
    has_rivals = reference_set(earlier.origin) != "baselines"
    own = [span for span in ranked_spans(earlier, years, earlier.periods.spans) if span in spans]
    pooled = {span: pooled_journals(db, metrics, span, floor) for span in own}
    return {
        s: db.store(rank_journals(db, j, categories, None, s, has_rivals))
        for s, j in pooled.items()
    }
