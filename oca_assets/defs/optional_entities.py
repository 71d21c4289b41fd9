"""For the assets that use OpenAlex's entities where they are loaded, and do without elsewhere."""

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.defs.materialize import read_or_build
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.partitions import WHOLE


def entity_deps(settings: Settings, *tables: Table) -> list[str]:
    return [table.name for table in tables] if settings.entities else []


def entity_rows(
    context: dg.AssetExecutionContext, home: HomeResource, table: Table
) -> Relation | None:
    if not home.settings.entities:
        return None
    from oca_assets.sources.entities.folder import EntityFolder

    def rows(_: Batch) -> Loaded:
        return EntityFolder(table, home.settings, home.cache(table)).load(home.db, home.scratch)

    return read_or_build(context, home, table, [WHOLE], OPENALEX_SCAN, rows, {})
