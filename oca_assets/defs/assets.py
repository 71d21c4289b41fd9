"""A recipe as a Dagster asset."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from oca_assets.core.errors import without_credentials
from oca_assets.core.files import digest
from oca_assets.core.settings import Settings
from oca_assets.defs.materialize import materialize
from oca_assets.defs.partitions import partitions_of
from oca_assets.defs.recipe import Recipe
from oca_assets.defs.standard_checks import checks_of
from oca_assets.storage.origins import settings_facts

IO_MANAGER = "partition_files"


def asset_options(recipe: Recipe, settings: Settings) -> dict[str, Any]:
    table = recipe.table
    partitions = partitions_of(table, settings)
    source = table.source and without_credentials(str(getattr(settings, table.source)))
    columns = [dg.TableColumn(column.name, column.type, column.meaning) for column in table.columns]
    return {
        "name": table.name,
        "description": table.description,
        "group_name": recipe.group,
        "partitions_def": partitions,
        # `--partition-range` needs this on every selected asset, even one without partitions.
        "backfill_policy": dg.BackfillPolicy.single_run(),
        # So that Dagster marks the asset as stale when a setting that it depends on changes.
        "code_version": digest(settings_facts(settings, table.settings), source)[:12],
        "kinds": {"duckdb"},
        "metadata": {"dagster/column_schema": dg.TableSchema(columns)},
        "check_specs": [
            dg.AssetCheckSpec(
                check.name,
                asset=table.name,
                description=check.description,
                blocking=check.blocking,
                partitions_def=partitions,
            )
            for check in checks_of(recipe)
        ],
    }


def build_asset(recipe: Recipe, settings: Settings) -> dg.AssetsDefinition:
    def table(context: dg.AssetExecutionContext, **inputs: Any) -> Iterator[Any]:
        yield from materialize(context.op_execution_context, recipe, inputs)

    asset: dg.AssetsDefinition = dg.asset(
        ins={name: dg.AssetIn(name) for name in recipe.upstream},
        io_manager_key=IO_MANAGER,
        required_resource_keys={"warehouse"},
        **asset_options(recipe, settings),
    )(table)
    return asset
