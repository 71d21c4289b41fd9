"""The assets that are partitioned by level and year."""

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.defs.checks import Written
from oca_assets.defs.materialize import Batch, Events, materialize
from oca_assets.defs.options import options
from oca_assets.defs.resources import HomeResource
from oca_assets.indicators import checks, scores
from oca_assets.indicators.cohorts import Reference, cohorts, count_baselines, reference_set
from oca_assets.indicators.from_file import baselines_from_file
from oca_assets.indicators.metrics import journal_descriptions, journal_metrics
from oca_assets.schema.indicators import COHORT_BASELINES, JOURNAL_SCORES, METRICS
from oca_assets.sources.baselines import read_baselines

Context = dg.AssetExecutionContext

_METRICS_PREVIEW = (
    *("category_id", "journal_title", "journal_publications_count", "journal_citations_mean"),
    *("category_citations_mean", "journal_impact_cohort", "cohort_impact_is_comparable"),
)
_SCORES_PREVIEW = (
    *("journal_title", "journal_publications_count", "is_comparable", "mncs_all_time"),
    *("mncs_all_time_lower", "mncs_all_time_upper", "pp_top_10pct_all_time"),
)


# `cohort_baselines` can have a level more than the tables that read it.
_SAME_PARTITIONS = {"cohort_baselines": dg.AssetIn(partition_mapping=dg.IdentityPartitionMapping())}


def _against(
    it: Written, merged: Relation, baselines: Relation
) -> tuple[Relation, Level, Reference]:
    """What a partition's checks hold it against."""
    reference = Reference(reference_set(it.stored.origin), it.in_year(baselines))
    return it.in_year(merged), it.level, reference


def indicator_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(
        **options(
            COHORT_BASELINES,
            settings,
            "indicators",
            checks={"conservation": "Each span of a cohort counts all its rows."},
            warnings={"coverage": "A baselines file has the cohort of every work."},
        )
    )
    def cohort_baselines(context: Context, home: HomeResource, merged_data: Relation) -> Events:
        def rows(batch: Batch) -> dict[Level, Relation]:
            db, given, periods = home.db, home.settings, home.periods
            if given.baselines is None:
                merged = batch.of(merged_data)
                return {
                    level: count_baselines(db, merged, level, periods) for level in batch.levels
                }
            file = read_baselines(given.baselines)
            found = baselines_from_file(db, file, given, batch.levels, batch.years, periods)
            return {level: Reference("baselines", found).at(level) for level in batch.levels}

        yield from materialize(
            context,
            home,
            rows,
            checks={
                "conservation": lambda it: checks.check_baseline_totals(
                    it.db, *_against(it, merged_data, it.rows)
                ),
                "coverage": lambda it: checks.check_baselines_cover(
                    it.db, *_against(it, merged_data, it.rows)
                ),
            },
        )

    @dg.asset(
        ins=_SAME_PARTITIONS,
        **options(
            METRICS,
            settings,
            "indicators",
            checks={
                "conservation": "A cohort's journals add up to its rows and citations.",
                "normalisation": "Each cohort's top-x weights sum to x·N, and its mean score is 1.",
            },
        ),
    )
    def metrics(
        context: Context,
        home: HomeResource,
        merged_data: Relation,
        cohort_baselines: Relation,
        journals: Relation,
    ) -> Events:
        def rows(batch: Batch) -> dict[Level, Relation]:
            db, periods, merged = home.db, home.periods, batch.of(merged_data)
            reference = Reference(reference_set(home.current), batch.of(cohort_baselines))
            described = journal_descriptions(db, merged, journals)
            return {
                level: journal_metrics(
                    db,
                    cohorts(db, merged, level, periods, reference),
                    described,
                    home.settings,
                    periods,
                )
                for level in batch.levels
            }

        yield from materialize(
            context,
            home,
            rows,
            checks={
                "conservation": lambda it: checks.check_cohort_totals(
                    it.db, it.rows, *_against(it, merged_data, cohort_baselines)
                ),
                "normalisation": lambda it: checks.check_cohort_normalisation(
                    it.db, it.rows, *_against(it, merged_data, cohort_baselines), it.periods
                ),
            },
            preview=_METRICS_PREVIEW,
        )

    @dg.asset(
        ins=_SAME_PARTITIONS,
        **options(
            JOURNAL_SCORES,
            settings,
            "indicators",
            checks={"normalisation": "The mean score is 1, and the top-x weights sum to x·N."},
        ),
    )
    def journal_scores(
        context: Context,
        home: HomeResource,
        merged_data: Relation,
        cohort_baselines: Relation,
        journals: Relation,
    ) -> Events:
        def rows(batch: Batch) -> dict[Level, Relation]:
            db, merged = home.db, batch.of(merged_data)
            reference = Reference(reference_set(home.current), batch.of(cohort_baselines))
            described = journal_descriptions(db, merged, journals)
            return scores.journal_scores(
                db, merged, batch.levels, described, home.settings, home.periods, reference
            )

        yield from materialize(
            context,
            home,
            rows,
            checks={
                "normalisation": lambda it: checks.check_score_normalisation(
                    it.db, it.rows, *_against(it, merged_data, cohort_baselines), it.periods
                )
            },
            preview=_SCORES_PREVIEW,
        )

    return [cohort_baselines, metrics, journal_scores]
