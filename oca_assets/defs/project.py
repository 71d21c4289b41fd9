"""All definitions, for one set of settings."""

import warnings
from collections.abc import Iterator
from typing import Any

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.defs import articles, indicators, observatory
from oca_assets.defs.assets import IO_MANAGER, build_asset
from oca_assets.defs.publishing import build_publishing_assets
from oca_assets.defs.recipe import Recipe
from oca_assets.defs.refresh import build_refresh
from oca_assets.defs.scan import BATCH_NAMES, BatchNames, build_scan_asset, openalex_scan
from oca_assets.sample.home import prepare_sample
from oca_assets.storage.home import Home
from oca_assets.storage.io_manager import as_failure, partition_files
from oca_assets.storage.warehouse import Warehouse, open_warehouse

SAMPLE_NOTICE = "No source is set, so this works on the synthetic sample in ./oca-demo"

# Partitioned checks and table metadata are marked as such. A user can do nothing about that.
warnings.filterwarnings("ignore", category=dg.BetaWarning)
warnings.filterwarnings("ignore", category=dg.PreviewWarning)


def recipes(settings: Settings) -> list[Recipe]:
    optional = observatory.RECIPES if settings.observatory else ()
    return [openalex_scan, *articles.RECIPES, *indicators.RECIPES, *optional]


def build_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    return [
        build_scan_asset(settings) if recipe is openalex_scan else build_asset(recipe, settings)
        for recipe in recipes(settings)
    ]


def build_resources(settings: Settings, is_sample: bool) -> dict[str, Any]:
    # The settings stay out of Dagster's config, which it stores and shows: URIs hold passwords.
    @dg.resource(description="The home, and the run's DuckDB connection.")
    def warehouse(context: dg.InitResourceContext) -> Iterator[Warehouse]:
        with as_failure():
            home = Home.open_or_create(settings.home, is_synthetic=is_sample)
            if is_sample:
                prepare_sample(home)
                if context.log:
                    context.log.warning(SAMPLE_NOTICE)
            with open_warehouse(home, settings) as opened:
                yield opened

    return {
        "warehouse": warehouse,
        IO_MANAGER: partition_files,
        BATCH_NAMES: BatchNames(),
    }


def _executor(settings: Settings) -> dg.ExecutorDefinition:
    if settings.celery_broker is None:
        # A step uses every core already, and a process of its own would cost it seconds.
        return dg.in_process_executor
    from oca_assets.defs.cluster import cluster_executor

    return cluster_executor(settings)


def build_definitions(settings: Settings, is_sample: bool = False) -> dg.Definitions:
    tables = [recipe.table for recipe in recipes(settings)]
    by_level = [table.name for table in tables if table.partitioned_by == "level_year"]
    by_year = [table.name for table in tables if table.name not in by_level]
    return dg.Definitions.merge(
        dg.Definitions(
            assets=[*build_assets(settings), *build_publishing_assets(settings)],
            resources=build_resources(settings, is_sample),
            executor=_executor(settings),
        ),
        build_refresh(settings, by_year, by_level),
    )
