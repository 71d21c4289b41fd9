"""`cohort_baselines`, and how the assets that score against it get it."""

from collections.abc import Sequence
from functools import partial

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.defs.checks import AcrossYears, Check, Written
from oca_assets.defs.materialize import Events, materialize, read_or_build
from oca_assets.defs.options import options
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource
from oca_assets.indicators import checks
from oca_assets.indicators.cohorts import Reference, count_baselines, reference_set
from oca_assets.indicators.from_file import baselines_from_file
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.sources.baselines import read_baselines
from oca_assets.storage.partitions import Partition

Context = dg.AssetExecutionContext

# By name, since `cohort_baselines` can have a level more than the tables that read it.
SAME_BASELINES = dg.AssetDep(COHORT_BASELINES.name, partition_mapping=dg.IdentityPartitionMapping())


def baseline_assets(settings: Settings) -> list[dg.AssetsDefinition]:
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
        yield from materialize(
            context, home, partial(_rows, home, merged_data), _checks(merged_data)
        )

    return [cohort_baselines]


def baselines_for(
    context: Context, home: HomeResource, merged_data: Relation, partitions: Sequence[Partition]
) -> Relation:
    rows, own_checks = partial(_rows, home, merged_data), _checks(merged_data)
    return read_or_build(context, home, COHORT_BASELINES, partitions, MERGED_DATA, rows, own_checks)


def held_against(
    it: Written, merged: Relation, baselines: Relation
) -> tuple[Relation, Level, Reference]:
    """What a partition's checks compare it with."""
    reference = Reference(reference_set(it.stored.origin), it.in_year(baselines))
    return it.in_year(merged), it.level, reference


def _rows(home: HomeResource, merged_data: Relation, batch: Batch) -> dict[Level, Relation]:
    db, given, periods = batch.db, home.settings, home.periods
    if given.baselines is None:
        merged = batch.of(merged_data)
        return {level: count_baselines(db, merged, level, periods) for level in batch.levels}
    file = read_baselines(given.baselines)
    found = baselines_from_file(db, file, given, batch.levels, batch.years, periods)
    return {level: Reference("baselines", found).at(level) for level in batch.levels}


def _checks(merged_data: Relation) -> dict[str, Check]:
    return {
        "conservation": AcrossYears(
            lambda it: checks.check_baseline_totals(it.db, *held_against(it, merged_data, it.rows))
        ),
        "coverage": AcrossYears(
            lambda it: checks.check_baselines_cover(it.db, *held_against(it, merged_data, it.rows))
        ),
    }
