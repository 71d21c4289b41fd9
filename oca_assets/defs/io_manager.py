"""The IO manager: lazy relations in, a file for each partition out.

dagster-duckdb's own keeps every table in one database file. It deletes and inserts in separate
transactions, and one analyst with that file open locks every run out.
"""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import dagster as dg
import pyarrow as pa
import pyarrow.parquet as pq
from dagster._core.storage.db_io_manager import (  # noqa: TID251
    DbIOManager,
    DbTypeHandler,
    TablePartitionDimension,
    TableSlice,
)
from dagster_duckdb import DuckDBIOManager
from dagster_duckdb.io_manager import DuckDbClient

from oca_assets.build.builder import Builder
from oca_assets.core.database import Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.sql import Sql, identifier, literal
from oca_assets.defs.errors import as_failure
from oca_assets.defs.resources import HomeResource
from oca_assets.schema.columns import Table
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.storage.catalog import PARTITIONS_VIEW
from oca_assets.storage.manifest import StoredPartition
from oca_assets.storage.partitions import WHOLE, Partition


def table_name(key: dg.AssetKey) -> str:
    return "__".join(key.path)


class Checked(list[StoredPartition]):
    """Rows that are in their files already, because their checks had to read them there."""


class PartitionFiles(DbTypeHandler[Any]):
    @property
    def supported_types(self) -> Sequence[type[object]]:
        # A reader is what a relation's `.arrow()` gives.
        return [Relation, pa.Table, pa.RecordBatchReader, Checked]

    def handle_output(
        self,
        context: dg.OutputContext,
        table_slice: TableSlice,
        obj: Any,
        connection: HomeResource,
    ) -> None:
        with as_failure():
            if not isinstance(obj, Checked):
                obj = _write(context, table_slice, obj, connection.builder)
            connection.builder.commit(obj)

    def load_input(
        self, context: dg.InputContext, table_slice: TableSlice, connection: HomeResource
    ) -> Relation | pa.Table:
        with as_failure():
            rows = connection.load(table_slice.table, _partitions(table_slice))
        wants_arrow = isinstance(rows, Relation) and context.dagster_type.typing_type is pa.Table
        return rows.to_arrow_table() if wants_arrow else rows


def _partitions(table_slice: TableSlice) -> list[Partition]:
    keys = [key for each in table_slice.partition_dimensions or () for key in each.partitions]
    return sorted(Partition(str(key)) for key in keys) or [WHOLE]


def _write(
    context: dg.OutputContext,
    table_slice: TableSlice,
    given: Relation | pa.Table | pa.RecordBatchReader,
    builder: Builder,
) -> list[StoredPartition]:
    name, partitions, writer = table_slice.table, _partitions(table_slice), builder.writer
    taken = {*TABLES_BY_NAME, PARTITIONS_VIEW, *builder.tables.names}
    if name in (*TABLES_BY_NAME, PARTITIONS_VIEW) or name.lower() in map(str.lower, taken - {name}):
        raise OcaError(f"The home has a table named {name.lower()}; give the asset another name")
    # By the relation itself, which may belong to a connection of the user's own.
    whole = writer.scratch / f"{uuid.uuid4().hex}.parquet"
    if isinstance(given, Relation):
        given.to_parquet(str(whole))
    else:
        pq.write_table(pa.table(given), whole)
    rows, table = writer.db.parquet(whole), Table(name, "", (), ())
    origin = builder.origin_of(table_name(dep.asset_key) for dep in context.asset_spec.deps)
    written = [
        writer.write(
            table, p, rows.filter(_is_in(context, rows, p)) if len(partitions) > 1 else rows, origin
        )
        for p in partitions
    ]
    if lost := writer.db.count(rows) - sum(stored.rows for stored in written):
        raise OcaError(f"{name}: {lost:,} rows belong to none of the partitions of this run")
    whole.unlink()
    return written


def _is_in(context: dg.OutputContext, rows: Relation, partition: Partition) -> Sql:
    """The condition that picks one partition from the rows of a range."""
    if column := (context.definition_metadata or {}).get("partition_expr"):
        values: dict[str, object] = {str(column): partition.key}
    else:
        values = {"publication_year": partition.year or partition.key}
        values |= {"category_level": partition.level} if partition.level else {}
    if missing := [name for name in values if name not in rows.columns]:
        raise OcaError(
            f"To split the rows of {table_name(context.asset_key)} into partitions, give them the "
            f"column {' and '.join(missing)}, or name another in the metadata partition_expr"
        )
    return Sql(" AND ".join(f"{identifier(n)} = {literal(value)}" for n, value in values.items()))


class _Client(DuckDbClient):
    """Hands out the run's one home, whose connection outlives the lazy inputs."""

    def __init__(self, home: HomeResource) -> None:
        self._home = home

    @contextmanager
    def connect(self, context: object, _: object) -> Iterator[HomeResource]:  # type: ignore[override]
        yield self._home

    @staticmethod
    def ensure_schema_exists(context: object, table_slice: TableSlice, connection: object) -> None:
        """A table is its files."""

    @staticmethod
    def delete_table_slice(context: object, table_slice: TableSlice, connection: object) -> None:
        """The old files go only once the new ones are published."""

    @staticmethod
    def get_select_statement(table_slice: TableSlice) -> str:
        return f"SELECT * FROM {table_slice.table}"


class _Manager(DbIOManager):
    # Private in Dagster, which is why its minor version is pinned. The original raises on a range
    # of several years by several levels.
    def _get_table_slice(
        self, context: dg.OutputContext | dg.InputContext, output_context: dg.OutputContext
    ) -> TableSlice:
        keys = context.asset_partition_keys if context.has_asset_partitions else []
        return TableSlice(
            table=table_name(context.asset_key),
            schema="main",
            database="oca",
            partition_dimensions=[TablePartitionDimension("partition", keys)],
        )


class HomeIOManager(DuckDBIOManager):
    """Stores DuckDB relations and Arrow tables in the home, a file for each partition."""

    home: dg.ResourceDependency[HomeResource]

    @staticmethod
    def type_handlers() -> Sequence[DbTypeHandler[Any]]:
        return [PartitionFiles()]

    def create_io_manager(self, context: dg.InitResourceContext) -> DbIOManager:
        return _Manager(
            type_handlers=self.type_handlers(),
            db_client=_Client(self.home),
            database=self.database,
            default_load_type=Relation,
        )
