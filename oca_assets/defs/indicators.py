"""The assets that are partitioned by level and year."""

from oca_assets.core.database import Relation
from oca_assets.core.settings import Level
from oca_assets.defs.recipe import Built, Step, recipe
from oca_assets.indicators import checks, scores
from oca_assets.indicators.cohorts import cohort_rows, cohorts
from oca_assets.indicators.metrics import journal_descriptions, journal_metrics
from oca_assets.schema.checks import Finding
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS


@recipe(
    METRICS,
    "indicators",
    (
        *("category_id", "journal_title", "journal_publications_count", "journal_citations_mean"),
        *("category_citations_mean", "journal_impact_cohort", "cohort_impact_is_comparable"),
    ),
)
def metrics(step: Step, merged_data: Relation, journals: Relation) -> dict[Level, Relation]:
    db, periods, merged = step.db, step.periods, step.in_years(merged_data)
    described = journal_descriptions(db, merged, journals)
    return {
        level: journal_metrics(
            db, cohorts(db, merged, level, periods), described, step.settings, periods
        )
        for level in step.levels
    }


@metrics.check("conservation")
def _(step: Step, built: Built, merged_data: Relation) -> Finding:
    """A cohort's journal rows add up to its count and its citations in `merged_data`."""
    rows = cohort_rows(step.db, step.in_years(merged_data), step.levels[0])
    return checks.check_cohort_totals(step.db, built.rows, rows)


@metrics.check("normalisation")
def _(step: Step, built: Built) -> Finding:
    """Each cohort's top-x weights sum to x·N, and its mean score is 1."""
    return checks.check_cohort_normalisation(step.db, built.rows, step.periods)


@recipe(
    JOURNAL_SCORES,
    "indicators",
    (
        *("journal_title", "journal_publications_count", "is_comparable", "mncs_all_time"),
        *("mncs_all_time_lower", "mncs_all_time_upper", "pp_top_10pct_all_time"),
    ),
)
def journal_scores(step: Step, merged_data: Relation, journals: Relation) -> dict[Level, Relation]:
    merged = step.in_years(merged_data)
    described = journal_descriptions(step.db, merged, journals)
    return scores.journal_scores(
        step.db, merged, step.levels, described, step.settings, step.periods
    )


@journal_scores.check("normalisation")
def _(step: Step, built: Built) -> Finding:
    """Over all journals the mean score is 1 and the top-x weights sum to x·N."""
    return checks.check_score_normalisation(step.db, built.rows, step.periods)


RECIPES = (metrics, journal_scores)
