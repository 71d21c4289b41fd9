"""The IO manager: lazy relations in, a file for each partition out.

dagster-duckdb's own keeps every table in one database file. It deletes and inserts in separate
transactions, and one analyst with that file open locks every run out.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dagster import Failure, InitResourceContext, InputContext, OutputContext, io_manager
from dagster._core.storage.db_io_manager import (
    DbIOManager,
    DbTypeHandler,
    TablePartitionDimension,
    TableSlice,
)
from dagster_duckdb import DuckDBIOManager
from dagster_duckdb.io_manager import DuckDbClient

from oca_assets.core.database import Relation
from oca_assets.core.errors import OcaError, machine_errors
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.storage.catalog import CATALOG
from oca_assets.storage.partitions import WHOLE, Partition
from oca_assets.storage.warehouse import Staged, Warehouse


@contextmanager
def as_failure() -> Iterator[None]:
    """Show a user's error as the step's failure message."""
    try:
        with machine_errors():
            yield
    except OcaError as error:
        raise Failure(str(error), allow_retries=False) from None


class PartitionFiles(DbTypeHandler[Any]):
    @property
    def supported_types(self) -> Sequence[type[object]]:
        return [Staged, Relation]

    def handle_output(
        self, context: OutputContext, table_slice: TableSlice, obj: Staged, connection: Warehouse
    ) -> None:
        with as_failure():
            connection.commit(obj)

    def load_input(
        self, context: InputContext, table_slice: TableSlice, connection: Warehouse
    ) -> Relation:
        keys = [key for each in table_slice.partition_dimensions or () for key in each.partitions]
        partitions = sorted(Partition.parse(str(key)) for key in keys) or [WHOLE]
        with as_failure():
            return connection.read(TABLES_BY_NAME[table_slice.table], partitions)


class _Client(DuckDbClient):
    """Hands out the run's one warehouse, whose connection outlives the lazy inputs."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse

    @contextmanager
    def connect(self, context: object, _: object) -> Iterator[Warehouse]:  # type: ignore[override]
        yield self._warehouse

    @staticmethod
    def ensure_schema_exists(context: object, table_slice: TableSlice, connection: object) -> None:
        """Tables are folders, which the commit makes."""

    @staticmethod
    def delete_table_slice(context: object, table_slice: TableSlice, connection: object) -> None:
        """The commit renames the new file over the old one."""

    @staticmethod
    def get_select_statement(table_slice: TableSlice) -> str:
        return f"SELECT * FROM {table_slice.table}"


class _Manager(DbIOManager):
    # Private in Dagster, which is why its minor version is pinned. The original raises on a range
    # of several years by several levels.
    def _get_table_slice(
        self, context: OutputContext | InputContext, output_context: OutputContext
    ) -> TableSlice:
        keys = context.asset_partition_keys if context.has_asset_partitions else []
        return TableSlice(
            table=context.asset_key.path[-1],
            schema="main",
            database="oca",
            partition_dimensions=[TablePartitionDimension("partition", keys)],
        )


class PartitionFileIOManager(DuckDBIOManager):
    @staticmethod
    def type_handlers() -> Sequence[DbTypeHandler[Any]]:
        return [PartitionFiles()]

    def create_io_manager(self, context: InitResourceContext) -> DbIOManager:
        return _Manager(
            type_handlers=self.type_handlers(),
            db_client=_Client(context.resources.warehouse),
            database=self.database,
            default_load_type=Relation,
        )


# As a nested resource the warehouse would be opened a second time, and relations cannot cross
# from one connection to another.
@io_manager(required_resource_keys={"warehouse"}, description="A file for each partition.")
def partition_files(context: InitResourceContext) -> DbIOManager:
    catalog = context.resources.warehouse.home.path / CATALOG
    return PartitionFileIOManager(database=str(catalog)).create_io_manager(context)
