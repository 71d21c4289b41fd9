"""For the assets that use OpenAlex's entities where they are loaded, and do without elsewhere."""

from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.defs.resources import HomeResource
from oca_assets.schema.columns import Table
from oca_assets.storage.partitions import WHOLE


def entity_deps(settings: Settings, *tables: Table) -> list[str]:
    return [table.name for table in tables] if settings.entities else []


def entity_rows(home: HomeResource, table: Table) -> Relation | None:
    return home.read(table.name, [WHOLE]) if home.settings.entities else None
