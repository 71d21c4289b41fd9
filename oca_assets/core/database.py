"""DuckDB, and the queries that run on it."""

import itertools
import json
import re
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

import duckdb
import duckdb.sqltypes
import pyarrow as pa
from duckdb import DuckDBPyRelation as Relation

from oca_assets.core.atomic import temporary_folder
from oca_assets.core.settings import Settings
from oca_assets.core.sql import Sql, identifier, literal, macros, parquet_scan, render, render_file

__all__ = ["Database", "Relation", "records", "scratch_database"]


# Of the memory. The rest is for Python, Arrow buffers and what DuckDB does not count.
_DUCKDB_SHARE = 0.7

T = TypeVar("T")
R = TypeVar("R")


def records(rows: Relation) -> list[dict[str, Any]]:
    names = rows.columns
    return [dict(zip(names, row, strict=True)) for row in rows.fetchall()]


def _text(rows: Relation) -> str:
    return re.sub(r'"unnamed_relation_\w+"', "", literal(rows))  # DuckDB's aliases are random


_table_numbers = itertools.count()


class _Shared:
    """What serves every connection of a database. A function dies with the one that defined it."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection, self._lock = connection, threading.Lock()
        self._defined: set[Callable[[str], str]] = set()
        self._tables: dict[str, tuple[Sql, threading.Lock]] = {}

    def define(self, function: Callable[[str], str]) -> None:
        with self._lock:
            if function not in self._defined:
                text = duckdb.sqltypes.VARCHAR
                self._connection.create_function(function.__name__, function, [text], text)
                self._defined.add(function)

    @contextmanager
    def table(self, query: str) -> Iterator[Sql]:
        """The name of the query's table, for one thread at a time."""
        new = Sql(f"kept_{next(_table_numbers)}"), threading.Lock()
        name, lock = self._tables.setdefault(query, new)
        with lock:
            yield name


class Database:
    """An in-memory DuckDB with the project's macros. Relations belong to the one that made them."""

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, shared: _Shared | None = None, one_of: int = 1
    ) -> None:
        self.connection, self.one_of = connection, one_of
        self._stored: list[Sql] = []
        self._by_query: dict[str, Sql] = {}
        self._shared = shared or _Shared(connection.cursor())
        # The default is so small that a query whose rows are taken in parts runs on one core.
        connection.execute("SET streaming_buffer_size = '64MB'; SET enable_progress_bar = false")

    @classmethod
    def connect(cls, settings: Settings, spill: Path) -> Self:
        config: dict[str, Any] = {
            "memory_limit": f"{int(settings.memory * _DUCKDB_SHARE)}B",
            "threads": settings.threads,
            "temp_directory": str(spill),
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
            # Files are replaced under the same name, and the operating system caches them anyway.
            "enable_external_file_cache": False,
        }
        database = cls(duckdb.connect(config=config))
        database.connection.execute("SET GLOBAL TimeZone = 'UTC'")
        database.connection.execute(macros())
        return database

    def for_thread(self, one_of: int = 1) -> "Database":
        """A second connection that shares this one's macros, functions, threads and memory.
        Where it is `one_of` several that each would fill the memory, its shards are smaller."""
        return Database(self.connection.cursor(), self._shared, one_of)

    @property
    def threads(self) -> int:
        return int(self.row("SELECT current_setting('threads')")[0])

    def side_by_side(
        self, task: Callable[[T], R], items: Sequence[T], at_once: int | None = None
    ) -> list[R]:
        """Run tasks on all cores. Each should use a connection of its own, from `for_thread`."""
        threads = self.threads
        at_once = min(at_once or threads, threads)

        def share_cores(tasks_left: int) -> None:
            # A task's thread works on its own query; DuckDB's threads take the cores that are left.
            self.execute("SET threads = {{ n }}", n=threads - max(0, tasks_left - 1))

        pool = ThreadPoolExecutor(at_once)
        try:
            share_cores(min(len(items), at_once))
            tasks = [pool.submit(task, item) for item in items]
            for count, done in enumerate(as_completed(tasks), 1):
                if done.exception():
                    break
                if 0 < len(tasks) - count < at_once:
                    share_cores(len(tasks) - count)
        finally:
            pool.shutdown(cancel_futures=True)
            share_cores(0)
        return [each.result() for each in tasks]

    def define(self, function: Callable[[str], str]) -> None:
        """Make a Python function of one text callable from SQL, by its name."""
        self._shared.define(function)

    def query(self, file: str, /, **values: object) -> Relation:
        """The rows of a template file, named by its path in the package."""
        return self.connection.sql(render_file(file, values))

    def sql(self, template: str, /, **values: object) -> Relation:
        return self.connection.sql(render(template, values))

    def row(self, template: str, /, **values: object) -> tuple[Any, ...]:
        (row,) = self.connection.execute(render(template, values)).fetchall()
        return row

    def records(self, template: str, /, **values: object) -> list[dict[str, Any]]:
        return records(self.sql(template, **values))

    def execute(self, template: str, /, **values: object) -> None:
        self.connection.execute(render(template, values))

    def count(self, rows: Relation) -> int:
        return int(self.row("SELECT count(*) FROM {{ rows }}", rows=rows)[0])

    def parquet(self, *paths: Path) -> Relation:
        return self.sql("FROM {{ files }}", files=parquet_scan(paths))

    def empty(self, types: Mapping[str, str]) -> Relation:
        columns = ", ".join(f"NULL::{kind} AS {identifier(name)}" for name, kind in types.items())
        return self.connection.sql(f"SELECT {columns} WHERE false")

    def from_records(self, rows: Iterable[Mapping[str, Any]], types: Mapping[str, str]) -> Relation:
        """A small table, from Python values."""
        return self.store(
            self.sql(
                "SELECT unnest(row)"
                " FROM (SELECT unnest(from_json({{ rows }}, {{ types }})) AS row)",
                rows=json.dumps(list(rows), default=str),
                types=json.dumps([dict(types)]),
            )
        )

    def store(self, rows: Relation) -> Relation:
        """Compute `rows` once, into a table that spills to disk when memory is short."""
        table = Sql(f"stored_{next(_table_numbers)}")
        self.execute("CREATE TEMP TABLE {{ table }} AS FROM {{ rows }}", table=table, rows=rows)
        self._stored.append(table)
        return self.connection.sql(f"FROM {table}")

    def store_once(self, rows: Relation) -> Relation:
        """As `store`, but the same query gets the same table for as long as that is kept."""
        query = _text(rows)
        if self._by_query.get(query) not in self._stored:
            self.store(rows)
            self._by_query[query] = self._stored[-1]
        return self.connection.sql(f"FROM {self._by_query[query]}")

    def keep(self, rows: Relation) -> Relation:
        """As `store_once`, but for good and for all connections. So the query must read only what
        never changes, such as a home's stored files."""
        with self._shared.table(_text(rows)) as table:
            self.execute("CREATE TABLE IF NOT EXISTS {{ t }} AS FROM {{ r }}", t=table, r=rows)
        return self.connection.sql(f"FROM {table}")

    def store_arrow(self, table: pa.Table) -> Relation:
        with self.streaming(table.to_batches(), table.schema) as rows:
            return self.store(rows)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Drop, at the end, the tables stored inside."""
        kept = len(self._stored)
        yield
        while len(self._stored) > kept:
            self.execute("DROP TABLE {{ table }}", table=self._stored.pop())

    @contextmanager
    def streaming(self, batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Iterator[Relation]:
        """A relation that can be read once. An error in `batches` is raised as it is."""
        errors: list[Exception] = []

        def guarded() -> Iterator[pa.RecordBatch]:
            try:
                yield from batches
            except Exception as error:
                errors.append(error)
                raise

        view = f"stream_{next(_table_numbers)}"
        self.connection.register(view, pa.RecordBatchReader.from_batches(schema, guarded()))
        try:
            yield self.connection.sql(f"FROM {view}")
        except duckdb.Error:
            if errors:
                raise errors[0] from None
            raise
        finally:
            self.connection.unregister(view)

    def write_parquet(
        self,
        rows: Relation,
        path: Path,
        metadata: Mapping[str, str] | None = None,
        rows_per_group: int | None = None,
        packs_integers: bool = False,
    ) -> int:
        """Returns the number of rows. Packing is the fastest form for ids that seldom repeat."""
        (count,) = self.row(
            "COPY {{ rows }} TO {{ path }} (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1,"
            " ROW_GROUP_SIZE_BYTES '64MB', USE_TMP_FILE false"
            " {% if rows_per_group %}, ROW_GROUP_SIZE {{ rows_per_group }}{% endif %}"
            " {% if packs_integers %}, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 0{% endif %}"
            " {% if metadata %}, KV_METADATA {{ metadata }}{% endif %})",
            rows=rows,
            path=path,
            metadata=metadata,
            rows_per_group=rows_per_group,
            packs_integers=packs_integers,
        )
        return int(count)

    def write_parquet_by(self, rows: Relation, column: str, folder: Path) -> None:
        """Into a folder `column=value` for each value. They are only read back, so speed counts."""
        self.execute(
            # Each thread would hold half a million rows, and spill them if they are wide.
            "SET partitioned_write_flush_threshold = 32768;"
            "COPY {{ rows }} TO {{ folder }} (FORMAT parquet, COMPRESSION lz4,"
            " ROW_GROUP_SIZE 16384, PARTITION_BY ({{ column | name }}),"
            " WRITE_PARTITION_COLUMNS true)",
            rows=rows,
            column=column,
            folder=folder,
        )

    def write_jsonl(self, rows: Relation, path: Path) -> int:
        (count,) = self.row(
            "COPY {{ rows }} TO {{ path }}"
            " (FORMAT json, COMPRESSION uncompressed, USE_TMP_FILE false)",
            rows=rows,
            path=path,
        )
        return int(count)


@contextmanager
def scratch_database(settings: Settings) -> Iterator[tuple[Database, Path]]:
    """A database and a temporary folder, for work outside a home."""
    with temporary_folder(Path(tempfile.gettempdir())) as folder:
        db = Database.connect(settings, folder / "spill")
        with db.connection:
            yield db, folder
