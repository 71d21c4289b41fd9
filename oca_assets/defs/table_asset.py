"""The decorator that makes a function of rows an asset.

It does what Dagster leaves to a step: skip what is current, write aside, check, and report. The
checks run in the step and not in the IO manager, because only a step can report them, and it must
do so before it has an output. A blocking check stops only its own run; a step with no output stops
a backfill too, and leaves the last good partitions in place.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import dagster as dg

from oca_assets.build.audit import Audit, refuse_failed
from oca_assets.build.checks import all_checks, blocking_checks
from oca_assets.build.recipes import Recipe, Rows, levels_of
from oca_assets.build.step import build
from oca_assets.core.settings import Settings
from oca_assets.defs import events
from oca_assets.defs.errors import as_failure, reporting_to
from oca_assets.defs.events import Context
from oca_assets.defs.io_manager import Checked
from oca_assets.defs.resources import HomeResource
from oca_assets.imports import months
from oca_assets.schema.columns import Periods, Table
from oca_assets.storage.partitions import WHOLE, Partition


def table_asset(
    table: Table, config: type[dg.Config] | None = None, **options: Any
) -> Callable[[Callable[..., Rows]], "TableAsset"]:
    """The options are those of a `Recipe`. The fields of `config` can be parameters too."""
    return lambda rows: TableAsset(Recipe(table, rows, **options), config)


@dataclass(frozen=True)
class TableAsset:
    """Its partitions depend on the settings, so it becomes a Dagster asset once they are known."""

    recipe: Recipe
    config: type[dg.Config] | None = None

    def definition(
        self, settings: Settings, group: str, periods: Periods | None
    ) -> dg.AssetsDefinition:
        recipe = self.recipe
        home = "home" if recipe.has_origin else "imports"
        # By name, since `cohort_baselines` can have a level more than the tables that read it.
        by_level = (
            dg.IdentityPartitionMapping() if recipe.table.partitioned_by == "level_year" else None
        )

        @dg.asset(
            name=recipe.table.name,
            deps=[
                dg.AssetDep(
                    t.name, partition_mapping=by_level if t.partitioned_by == "level_year" else None
                )
                for t in recipe.upstream(settings)
            ],
            config_schema=self.config and self.config.to_config_schema().as_field(),
            required_resource_keys={home},
            io_manager_key="io_manager" if recipe.has_origin else "imports_io_manager",
            **self.options(settings, group, periods),
        )
        def asset(context: dg.AssetExecutionContext) -> Iterator[Any]:
            resource, given = (
                getattr(context.resources, home),
                context.op_execution_context.op_config,
            )
            resource.builder.extras |= dict(self.config(**given)) if self.config else {}
            yield from materialize(context, resource, recipe)

        assert isinstance(asset, dg.AssetsDefinition)
        return asset

    def options(self, settings: Settings, group: str, periods: Periods | None) -> dict[str, Any]:
        """For `dg.asset`, or for `dg.graph_asset`. `periods` are the home's, if it has any yet."""
        recipe, table = self.recipe, self.recipe.table
        partitions, blocking = _partitions_def(table, settings), blocking_checks(recipe)
        specs = [
            dg.AssetCheckSpec(
                name,
                asset=table.name,
                description=inspect.getdoc(check),
                blocking=name in blocking,
                partitions_def=partitions,
            )
            for name, check in all_checks(recipe).items()
        ]
        return {
            "description": table.description,
            "group_name": group,
            "partitions_def": partitions,
            # `--partition-range` needs this on every selected asset, even one without partitions.
            "backfill_policy": dg.BackfillPolicy.single_run(),
            "code_version": recipe.code_version,
            "kinds": {"duckdb"},
            "metadata": events.columns(table, settings.windows, periods),
            "check_specs": specs + [events.up_to_date_spec(table.name)] * recipe.has_origin,
        }


def materialize(context: Context, home: HomeResource, recipe: Recipe) -> Iterator[Any]:
    """The step of one asset."""
    keys = [WHOLE.key] if recipe.table.partitioned_by == "none" else context.partition_keys
    audits = checked(context, home, recipe, sorted(Partition(str(key)) for key in keys))
    shown = events.metadata(home.builder, recipe.table, audits)
    for key in shown.keys() - {WHOLE.key}:
        assert isinstance(context, dg.AssetExecutionContext)
        context.add_asset_metadata(shown[key], partition_key=key)
    yield dg.Output(
        Checked(audit.stored for audit in audits),
        metadata=shown.get(WHOLE.key),
        data_version=dg.DataVersion(events.data_version(audits)),
    )
    yield from events.check_results(context, audits)
    if recipe.has_origin:
        yield events.up_to_date_result(home.builder, audits)


def checked(
    context: Context, home: HomeResource, recipe: Recipe, partitions: list[Partition]
) -> list[Audit]:
    """Builds the partitions, and fails unless all of them pass."""
    with reporting_to(context.log):
        audits = build(home.builder, recipe, partitions, not context.instance.is_ephemeral)
    if not all(audit.passes for audit in audits):
        events.log_checks(context, audits)
    with as_failure():
        refuse_failed(audits)
    return audits


def _partitions_def(table: Table, settings: Settings) -> dg.PartitionsDefinition[str] | None:
    years = dg.StaticPartitionsDefinition([str(year) for year in settings.years])
    if table.partitioned_by == "level_year":
        levels = dg.StaticPartitionsDefinition(levels_of(table, settings))
        return dg.MultiPartitionsDefinition({"level": levels, "year": years})
    if table.partitioned_by == "month":  # the offset adds the month that is under way
        start = f"{settings.imports_start_year}-01"
        return dg.MonthlyPartitionsDefinition(start, fmt=months.FORMAT, end_offset=1)
    return years if table.partitioned_by == "year" else None
