"""The assets that are partitioned by level and year."""

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.defs.assets.baselines import (
    SAME_BASELINES,
    baselines_for,
    check_inputs,
    partial_journals_for,
)
from oca_assets.defs.checks import AcrossYears
from oca_assets.defs.materialize import Events, materialize, partitions_in
from oca_assets.defs.optional_entities import entity_deps, entity_rows
from oca_assets.defs.options import options
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource
from oca_assets.indicators import checks, scores
from oca_assets.indicators.cohorts import Reference, cohorts, reference_set
from oca_assets.indicators.metrics import journal_descriptions, journal_metrics
from oca_assets.indicators.partial import of_whole_journals
from oca_assets.schema.entities import OPENALEX_SOURCES
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS

Context = dg.AssetExecutionContext

_METRICS_PREVIEW = (
    *("category_id", "journal_title", "journal_publications_count", "journal_citations_mean"),
    *("category_citations_mean", "journal_impact_cohort", "cohort_impact_is_comparable"),
)
_SCORES_PREVIEW = (
    *("journal_title", "journal_publications_count", "is_comparable", "mncs_all_time"),
    *("mncs_all_time_lower", "mncs_all_time_upper", "pp_top_10pct_all_time"),
)


def indicator_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(
        deps=[SAME_BASELINES, "partial_journals", *entity_deps(settings, OPENALEX_SOURCES)],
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
        journals: Relation,
    ) -> Events:
        cohort_baselines = baselines_for(context, home, merged_data, partitions_in(context))
        merged_data = of_whole_journals(home.db, merged_data, partial_journals_for(context, home))
        sources = entity_rows(context, home, OPENALEX_SOURCES)

        def rows(batch: Batch) -> dict[Level, Relation]:
            db, periods, merged = batch.db, home.periods, batch.of(merged_data)
            reference = Reference(reference_set(home.current), batch.of(cohort_baselines))
            described = journal_descriptions(db, merged, batch.of(journals), sources)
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
                "conservation": AcrossYears(
                    lambda it: checks.check_cohort_totals(
                        it.db, it.rows, *check_inputs(it, merged_data, cohort_baselines)
                    )
                ),
                "normalisation": AcrossYears(
                    lambda it: checks.check_cohort_normalisation(
                        it.db, it.rows, *check_inputs(it, merged_data, cohort_baselines), it.periods
                    )
                ),
            },
            preview=_METRICS_PREVIEW,
        )

    @dg.asset(
        deps=[SAME_BASELINES, "partial_journals", *entity_deps(settings, OPENALEX_SOURCES)],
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
        journals: Relation,
    ) -> Events:
        cohort_baselines = baselines_for(context, home, merged_data, partitions_in(context))
        merged_data = of_whole_journals(home.db, merged_data, partial_journals_for(context, home))
        sources = entity_rows(context, home, OPENALEX_SOURCES)

        def rows(batch: Batch) -> dict[Level, Relation]:
            db, merged = batch.db, batch.of(merged_data)
            reference = Reference(reference_set(home.current), batch.of(cohort_baselines))
            described = journal_descriptions(db, merged, batch.of(journals), sources)
            return scores.journal_scores(
                db, merged, batch.levels, described, home.settings, home.periods, reference
            )

        yield from materialize(
            context,
            home,
            rows,
            checks={
                "normalisation": AcrossYears(
                    lambda it: checks.check_score_normalisation(
                        it.db, it.rows, *check_inputs(it, merged_data, cohort_baselines), it.periods
                    )
                )
            },
            preview=_SCORES_PREVIEW,
        )

    return [metrics, journal_scores]
