"""All definitions, for one set of settings."""

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.defs.assets.publishing import publishing_assets
from oca_assets.defs.automation import automation
from oca_assets.defs.project import executor, resources, table_assets


def build_definitions(settings: Settings, is_sample: bool = False) -> dg.Definitions:
    return dg.Definitions.merge(
        dg.Definitions(
            assets=[*table_assets(settings), *publishing_assets(settings)],
            resources=resources(settings, is_sample),
            executor=executor(settings),
        ),
        automation(settings, is_sample),
    )
