"""The cohorts, and the journals' figures in them."""

from oca_assets.build.batch import SCORED_BY, Batch
from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level
from oca_assets.defs.table_asset import table_asset
from oca_assets.indicators import checks, partial, scores
from oca_assets.indicators.cohorts import count_baselines
from oca_assets.indicators.from_file import baselines_from_file
from oca_assets.indicators.metrics import journal_descriptions, journal_metrics
from oca_assets.schema import indicators as tables
from oca_assets.sources.baselines import read_baselines


@table_asset(
    tables.COHORT_BASELINES,
    code_version="1",
    in_pieces=True,
    checks={"conservation": checks.check_baseline_totals},
    warnings={"coverage": checks.check_baselines_cover},
)
def cohort_baselines(db: Database, batch: Batch, level: Level, merged_data: Relation) -> Relation:
    settings, periods = batch.settings, batch.periods
    if settings.baselines is None:
        return count_baselines(db, merged_data, level, periods)
    file = read_baselines(settings.baselines)
    return baselines_from_file(db, file, merged_data, settings, [level], batch.years, periods)


@table_asset(
    tables.PARTIAL_JOURNALS,
    code_version="1",
    warnings={"whole_journals": checks.check_whole_journals},
)
def partial_journals(
    db: Database, batch: Batch, merged_data: Relation, openalex_works: Relation
) -> Relation:
    if (file := batch.settings.baselines) is None:
        return db.empty(tables.PARTIAL_JOURNALS.types())
    sizes = partial.journal_sizes(db, merged_data, openalex_works)
    in_release = batch.own_years(read_baselines(file).journal_sizes(db))
    return partial.partial_journals(db, sizes, in_release)


def _described(batch: Batch, journals: Relation, sources: Relation | None) -> Relation:
    """Kept, since they serve every level of both tables."""
    db, merged = batch.db, batch.cohorts.merged
    return db.keep(journal_descriptions(db, merged, journals, batch.years, sources))


@table_asset(
    tables.METRICS,
    code_version="2",
    deps=SCORED_BY,
    in_pieces=True,
    checks={
        "conservation": checks.check_cohort_totals,
        "normalisation": checks.check_cohort_normalisation,
    },
    preview=(
        *("category_id", "journal_title", "journal_publications_count", "journal_citations_mean"),
        *("category_citations_mean", "journal_impact_cohort", "cohort_impact_is_comparable"),
    ),
)
def metrics(batch: Batch, journals: Relation, openalex_sources: Relation | None) -> Relation:
    described = _described(batch, journals, openalex_sources)
    return journal_metrics(batch.db, batch.cohorts, described, batch.settings, batch.periods)


@table_asset(
    tables.JOURNAL_SCORES,
    code_version="2",
    deps=SCORED_BY,
    in_pieces=True,
    checks={"normalisation": checks.check_score_normalisation},
    preview=(
        *("journal_title", "journal_publications_count", "is_comparable", "mncs_all_time"),
        *("mncs_all_time_lower", "mncs_all_time_upper", "pp_top_10pct_all_time"),
    ),
)
def journal_scores(batch: Batch, journals: Relation, openalex_sources: Relation | None) -> Relation:
    described = _described(batch, journals, openalex_sources)
    return scores.journal_scores(batch.db, batch.cohorts, described, batch.settings, batch.periods)
