"""The assets and resources, for one set of settings."""

from collections.abc import Iterator
from contextlib import suppress
from graphlib import TopologicalSorter
from importlib import import_module

import dagster as dg

from oca_assets.build.builder import Recipes
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings, load_settings
from oca_assets.defs.assets import scan
from oca_assets.defs.assets.sources import source_assets
from oca_assets.defs.io_manager import HomeIOManager
from oca_assets.defs.resources import HomeResource
from oca_assets.defs.table_asset import TableAsset
from oca_assets.sample.home import sample_settings
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.run_settings import run_settings
from oca_assets.storage.home import CATALOG, Home
from oca_assets.storage.origins import periods_of

# The modules of `assets/`, by group. A group that has a setting of its name is loaded only if it is
# on.
_MODULES = {
    "sources": ("scan", "sources"),
    "articles": ("articles", "profiles"),
    "indicators": ("indicators",),
    "observatory": ("observatory_outputs", "observatory_entities"),
    "citations": ("citations", "citation_measures"),
}


def environment_settings() -> tuple[Settings, bool]:
    """Those of the `OCA_` variables; or, where they name no input, the sample's, and True."""
    settings = run_settings(load_settings())
    return (settings, False) if settings.has_sources else (sample_settings(settings), True)


def assets_in(module: str) -> list[TableAsset]:
    values = vars(import_module(f"oca_assets.defs.assets.{module}")).values()
    return [value for value in values if isinstance(value, TableAsset)]


def _grouped(settings: Settings) -> Iterator[tuple[str, TableAsset]]:
    yield from source_assets(settings)
    for group, modules in _MODULES.items():
        if getattr(settings, group, True):
            yield from ((group, asset) for module in modules for asset in assets_in(module))


def recipes_of(settings: Settings) -> Recipes:
    """The small inputs go first, so that a fault in one is found before hours of scanning."""
    recipes = [asset.recipe for _, asset in _grouped(settings)]
    recipes.sort(key=lambda recipe: recipe.table is OPENALEX_SCAN)
    by_table = {recipe.table: recipe for recipe in recipes}
    order = TopologicalSorter[Table](dict.fromkeys(by_table, ()))
    for table, recipe in by_table.items():
        order.add(table, *recipe.upstream(settings))
    return {table.name: by_table[table] for table in order.static_order()}


def table_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    periods = None
    with suppress(OcaError, OSError):
        facts = Home.open(settings.home).manifest().tables().input_facts()
        periods = periods_of(facts) if "last_citing_year" in facts else None
    return [
        scan.in_steps(asset.options(settings, group, periods))
        if asset is scan.openalex_scan
        else asset.definition(settings, group, periods)
        for group, asset in _grouped(settings)
    ]


def resources(settings: Settings, is_sample: bool) -> dict[str, object]:
    home = HomeResource.of(settings, is_sample)
    return {
        "home": home,
        "io_manager": HomeIOManager(database=str(settings.home / CATALOG), home=home),
        scan.BETWEEN_STEPS: dg.FilesystemIOManager(),
    }


def executor(settings: Settings) -> dg.ExecutorDefinition:
    if settings.celery_broker is None:
        # A step uses every core already, and a process of its own would cost it seconds.
        return dg.in_process_executor
    from oca_assets.defs.cluster import cluster_executor

    return cluster_executor(settings)
