"""The assets and resources, for one set of settings."""

import warnings

import dagster as dg

from oca_assets.core.settings import Settings, load_settings
from oca_assets.defs.assets import articles, baselines, indicators
from oca_assets.defs.assets.scan import BATCH_NAMES, BatchNames, scan_assets
from oca_assets.defs.io_manager import HomeIOManager
from oca_assets.defs.resources import HomeResource
from oca_assets.sample.home import sample_settings
from oca_assets.sources.run_settings import run_settings
from oca_assets.storage.home import CATALOG

# Partitioned checks and table metadata are marked as such. A user can do nothing about that.
warnings.filterwarnings("ignore", category=dg.BetaWarning)
warnings.filterwarnings("ignore", category=dg.PreviewWarning)


def environment_settings() -> tuple[Settings, bool]:
    """Those of the `OCA_` variables; or, where they name no input, the sample's, and True."""
    settings = run_settings(load_settings())
    return (settings, False) if settings.has_sources else (sample_settings(settings), True)


def table_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    groups = [
        scan_assets,
        articles.source_assets,
        articles.link_assets,
        articles.year_assets,
        baselines.baseline_assets,
        indicators.indicator_assets,
    ]
    if settings.entities:
        from oca_assets.defs.assets.entities import openalex_entity_assets

        groups.append(openalex_entity_assets)
    if settings.observatory:
        from oca_assets.defs.assets.observatory_entities import entity_assets
        from oca_assets.defs.assets.observatory_outputs import output_assets
        from oca_assets.defs.assets.observatory_sources import observatory_source_assets

        groups += [observatory_source_assets, output_assets, entity_assets]
    if settings.citations:
        from oca_assets.defs.assets.citation_measures import measure_assets
        from oca_assets.defs.assets.citations import graph_assets

        groups += [graph_assets, measure_assets]
    return [asset for group in groups for asset in group(settings)]


def resources(settings: Settings, is_sample: bool, in_refresh: bool = False) -> dict[str, object]:
    home = HomeResource.of(settings, is_sample, in_refresh=in_refresh)
    return {
        "home": home,
        "io_manager": HomeIOManager(database=str(settings.home / CATALOG), home=home),
        BATCH_NAMES: BatchNames(),
    }


def executor(settings: Settings) -> dg.ExecutorDefinition:
    if settings.celery_broker is None:
        # A step uses every core already, and a process of its own would cost it seconds.
        return dg.in_process_executor
    from oca_assets.defs.cluster import cluster_executor

    return cluster_executor(settings)
