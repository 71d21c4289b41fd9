"""`oca evaluate`: which journals are listed, and what is shown beside their ranks."""

from oca_assets.analysis.absent_journals import absent_journals
from oca_assets.analysis.spans import find_span
from oca_assets.analysis.years import require_years
from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.settings import Level
from oca_assets.core.text import years_text
from oca_assets.indicators.cohorts import reference_set
from oca_assets.indicators.partial import LEAST_PCT
from oca_assets.publishing.evaluation.evaluation import Evaluation
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.evaluation.wording import unscored_text
from oca_assets.publishing.reference import reference_set_of
from oca_assets.schema.articles import COVERAGE, MERGED_DATA
from oca_assets.schema.citation_measures import JOURNAL_GRAPH_SCORES, JOURNAL_INDICATORS
from oca_assets.schema.evaluation import CITATION_INDICATORS, GRAPH_SCORES
from oca_assets.schema.indicators import COHORT_BASELINES, JOURNAL_SCORES, METRICS
from oca_assets.storage.results import Results


def evaluate(
    results: Results, years: range, level: Level, span_name: str, all_journals: bool
) -> Evaluation:
    period = _period(results, years, level, span_name)
    db, journals = results.db, period.journals
    if not db.count(journals) and db.count(period.partial.filter("works_count > 0")):
        cause = f"has no journal with {LEAST_PCT}% of its works in each year of {years_text(years)}"
        raise InputError(results.home.path, f"{cause}; its table partial_journals has the numbers")
    if not db.count(journals):
        raise InputError(results.home.path, f"has no journal articles of {years_text(years)}")
    in_scielo = journals.filter("is_scielo = 1")
    # Whoever fetches some journals has chosen each of them.
    lists_all = all_journals or bool(results.origin.get("fetched")) or not db.count(in_scielo)
    listed = journals if lists_all else in_scielo
    with_articles = period.rows(METRICS).select("publication_year").distinct().fetchall()
    against = reference_set_of(results)
    return Evaluation(
        rows=_with_citation_graph(period, period.evaluate(listed)),
        by_year=_by_year(period, listed),
        absent=list(absent_journals(period, listed, lists_all)),
        category_labels=period.category_labels,
        years=years,
        level=level,
        span=str(period.span.name),
        lists_all=lists_all,
        journals=db.count(journals),
        provisional_years=period.provisional_years,
        empty_years=[year for year in years if (year,) not in with_articles],
        knows_retractions=period.retractions is not None,
        release_date=results.periods.release_date,
        reference=against,
        is_synthetic=results.home.is_synthetic or against.label.is_synthetic,
        origin=results.origin,
        _db=db,
    )


def _period(results: Results, years: range, level: Level, span_name: str) -> Period:
    require_years(results, METRICS, years)
    results.require(
        METRICS,
        MERGED_DATA,
        optional=[COHORT_BASELINES, JOURNAL_SCORES, COVERAGE],
        if_current=[JOURNAL_INDICATORS, JOURNAL_GRAPH_SCORES],
    )
    period = Period(results, years, level, find_span(results.periods, span_name))
    if period.unscored_years:
        fault = unscored_text(period.unscored_years, span_name)
        raise OcaError(f"{fault}; choose other years, or the span all_time")
    return period


def _with_citation_graph(period: Period, rows: Relation) -> Relation:
    results = period.results
    # A baselines file has no links, so under one the graph's scores have another reference set.
    has_scores = period.has(JOURNAL_GRAPH_SCORES) and reference_set(results.origin) != "baselines"
    joined = results.db.query(
        "analysis/evaluation_citations.sql",
        rows=rows,
        indicators=results.rows(JOURNAL_INDICATORS) if results.has(JOURNAL_INDICATORS) else None,
        indicator_columns=CITATION_INDICATORS,
        graph_scores=period.rows(JOURNAL_GRAPH_SCORES) if has_scores else None,
        score_columns=GRAPH_SCORES,
    )
    return results.db.store(joined).order(
        "category_id, category_openalex_id, rank, is_comparable DESC, journal_title, journal_id"
    )


def _by_year(period: Period, listed: Relation) -> Relation | None:
    if not period.has(JOURNAL_SCORES):
        return None
    return period.results.db.query(
        "analysis/evaluation_by_year.sql",
        scores=period.rows(JOURNAL_SCORES),
        listed=listed,
        span=period.span,
        span_name=str(period.span.name),
        provisional_years=period.provisional_years,
    )
