"""All definitions, for one set of settings."""

import dagster as dg

from oca_assets.core.settings import Settings, load_settings
from oca_assets.defs.assets.publishing import publishing_assets
from oca_assets.defs.automation import automation
from oca_assets.defs.project import executor, resources, table_assets


def build_definitions(settings: Settings, is_sample: bool = False) -> dg.Definitions:
    parts = [
        dg.Definitions(
            assets=[*table_assets(settings), *publishing_assets(settings)],
            resources=resources(settings, is_sample),
            executor=executor(settings),
        ),
        automation(settings, is_sample),
    ]
    if settings.imports:
        from oca_assets.defs.imports import imports_definitions

        # Imports need no snapshot. Without one the indicators move to the sample's home; they stay.
        parts.append(imports_definitions(load_settings() if is_sample else settings))
    if settings.dbt_project:
        from oca_assets.defs.assets.dbt import dbt_definitions

        parts.append(dbt_definitions(settings.dbt_project, settings, dg.Definitions.merge(*parts)))
    return dg.Definitions.merge(*parts)
