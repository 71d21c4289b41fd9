"""For the assets that use OpenAlex's entities where they are loaded, and do without elsewhere."""

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.defs import events
from oca_assets.defs.errors import reporting_to
from oca_assets.defs.materialize import failure
from oca_assets.defs.partition_files import write_and_check
from oca_assets.defs.resources import HomeResource
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.storage.partitions import WHOLE


def entity_deps(settings: Settings, *tables: Table) -> list[str]:
    return [table.name for table in tables] if settings.entities else []


def entity_rows(
    context: dg.AssetExecutionContext, home: HomeResource, table: Table
) -> Relation | None:
    """It is loaded first if the home lacks it, so a selection of assets need not name it."""
    if not home.settings.entities:
        return None
    with reporting_to(context.log):
        if home.tables.outdated({table.name: [WHOLE]}, home.current)[0]:
            _load(context, home, table)
        return home.read(table.name, [WHOLE])


def _load(context: dg.AssetExecutionContext, home: HomeResource, table: Table) -> None:
    from oca_assets.sources.entities.folder import EntityFolder

    folder = EntityFolder(table, home.settings, home.cache(table))
    (audit,) = write_and_check(
        home, table, [WHOLE], [OPENALEX_SCAN.name], lambda _: folder.load(home.db, home.scratch), {}
    )
    if not audit.passes:
        raise failure([audit])
    home.commit([audit.stored])
    context.log_event(dg.AssetMaterialization(table.name, metadata=events.metadata(audit)))
