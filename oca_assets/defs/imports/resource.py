"""The resource `imports`, and the IO manager of its tables."""

from contextlib import AbstractContextManager

import dagster as dg
import pyarrow as pa

from oca_assets.core.sql import literal
from oca_assets.defs.errors import as_failure
from oca_assets.defs.resources import SettingsResource
from oca_assets.imports.workspace import Workspace, open_workspace
from oca_assets.schema.imports import IMPORT_TABLES_BY_NAME


class ImportsResource(SettingsResource):
    """The folder `imports/` in the home, and imports.toml as it is when a step starts."""

    def opened(self) -> AbstractContextManager[Workspace]:
        return open_workspace(self.given_settings(), is_demo=self.is_sample)


class ImportsIOManager(dg.ConfigurableIOManager):
    """Hands a table of imports to a user's own asset, as an Arrow table."""

    imports: dg.ResourceDependency[ImportsResource]

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        """A step has published its table by the time that it has an output."""

    def load_input(self, context: dg.InputContext) -> pa.Table:
        with as_failure(), self.imports.opened() as space:
            rows = space.rows(IMPORT_TABLES_BY_NAME[context.asset_key.path[-1]])
            if context.has_asset_partitions:
                rows = rows.filter(f"month IN {literal(list(context.asset_partition_keys))}")
            return rows.to_arrow_table()
