"""`cohort_baselines` and `partial_journals`, and how the assets that need them get them."""

from collections.abc import Sequence
from functools import partial

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.defs.checks import AcrossYears, Check, Written
from oca_assets.defs.materialize import Events, materialize, partitions_in, read_or_build
from oca_assets.defs.options import options
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource
from oca_assets.indicators import checks
from oca_assets.indicators.cohorts import Reference, count_baselines, reference_set
from oca_assets.indicators.from_file import baselines_from_file
from oca_assets.indicators.partial import journal_sizes
from oca_assets.indicators.partial import partial_journals as find_partial_journals
from oca_assets.schema.articles import MERGED_DATA, OPENALEX_WORKS
from oca_assets.schema.indicators import COHORT_BASELINES, PARTIAL_JOURNALS
from oca_assets.sources.baselines import read_baselines
from oca_assets.storage.partitions import Partition

Context = dg.AssetExecutionContext

# By name, since `cohort_baselines` can have a level more than the tables that read it.
SAME_BASELINES = dg.AssetDep(COHORT_BASELINES.name, partition_mapping=dg.IdentityPartitionMapping())
_PARTIAL_CHECKS: dict[str, Check] = {
    "whole_journals": lambda it: checks.check_whole_journals(it.db, it.rows)
}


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

    @dg.asset(
        **options(
            PARTIAL_JOURNALS,
            settings,
            "indicators",
            warnings={"whole_journals": "No journal is only partly in the input."},
        )
    )
    def partial_journals(
        context: Context, home: HomeResource, merged_data: Relation, openalex_works: Relation
    ) -> Events:
        yield from materialize(context, home, partial(_partial_rows, home), _PARTIAL_CHECKS)

    return [cohort_baselines, partial_journals]


def partial_journals_for(context: Context, home: HomeResource) -> Relation:
    years = sorted({Partition.of(each.year) for each in partitions_in(context)})
    rows = partial(_partial_rows, home)
    return read_or_build(context, home, PARTIAL_JOURNALS, years, MERGED_DATA, rows, _PARTIAL_CHECKS)


def _partial_rows(home: HomeResource, batch: Batch) -> Relation:
    db, years = batch.db, [Partition.of(year) for year in batch.years]
    if home.settings.baselines is None:
        return db.empty(PARTIAL_JOURNALS.types())
    merged, works = (home.read(table.name, years) for table in (MERGED_DATA, OPENALEX_WORKS))
    in_release = batch.of(read_baselines(home.settings.baselines).journal_sizes(db))
    return find_partial_journals(db, journal_sizes(db, merged, works), in_release)


def baselines_for(
    context: Context, home: HomeResource, merged_data: Relation, partitions: Sequence[Partition]
) -> Relation:
    rows, own_checks = partial(_rows, home, merged_data), _checks(merged_data)
    return read_or_build(context, home, COHORT_BASELINES, partitions, MERGED_DATA, rows, own_checks)


def check_inputs(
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
    found = baselines_from_file(
        db, file, batch.of(merged_data), given, batch.levels, batch.years, periods
    )
    return {level: Reference("baselines", found).at(level) for level in batch.levels}


def _checks(merged_data: Relation) -> dict[str, Check]:
    return {
        "conservation": AcrossYears(
            lambda it: checks.check_baseline_totals(it.db, *check_inputs(it, merged_data, it.rows))
        ),
        "coverage": AcrossYears(
            lambda it: checks.check_baselines_cover(it.db, *check_inputs(it, merged_data, it.rows))
        ),
    }
