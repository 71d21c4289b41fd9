"""Parquet files, streamed to DuckDB with only the declared leaves fetched."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile
from oca_assets.core.sql import Sql, identifier

_BATCH_ROWS = 8192


def _leaves(structure: object, path: str = "") -> Iterator[str]:
    if isinstance(structure, dict):
        for key, inner in structure.items():
            yield from _leaves(inner, f"{path}.{key}" if path else key)
    elif isinstance(structure, list):
        yield from _leaves(structure[0], path)
    else:
        yield path


def _sql_type(structure: object) -> str:
    if isinstance(structure, dict):
        fields = (f"{identifier(key)} {_sql_type(inner)}" for key, inner in structure.items())
        return f"STRUCT({', '.join(fields)})"
    return f"{_sql_type(structure[0])}[]" if isinstance(structure, list) else str(structure)


def is_parquet(file: SourceFile) -> bool:
    if file.name.endswith(".parquet"):
        return True
    with file.open_raw() as raw:
        return raw.read(4) == b"PAR1"


def parquet_sample(file: SourceFile, column: str) -> tuple[int, list[object]]:
    """The number of rows, and the first values of a column, if the file has it."""
    with _opened(file) as parquet:
        groups = range(min(1, parquet.num_row_groups))
        first = parquet.read_row_groups(groups, [column]).slice(0, _BATCH_ROWS)
        return parquet.metadata.num_rows, first[column].to_pylist() if first.num_columns else []


@contextmanager
def parquet_records(
    db: Database, file: SourceFile, structure: Mapping[str, Any]
) -> Iterator[Relation]:
    """`position` and `record`, in the shape that `parse_json` gives the same structure."""
    wanted = set(_leaves(structure))
    with _opened(file) as parquet:
        paths = [column.path for column in parquet.schema]
        columns = [p for p in paths if re.sub(r"\.list\.(element|item)\b", "", p) in wanted]
        if not columns:
            raise InputError(file, "has none of the expected columns")
        # A column in a shape that we do not know would read as missing, and its citations as 0.
        selected = {column.partition(".")[0] for column in columns}
        for field in parquet.schema_arrow:
            is_empty = pa.types.is_null(getattr(field.type, "value_type", field.type))
            if field.name in structure and field.name not in selected and not is_empty:
                raise InputError(file, f"its column {field.name} has an unexpected type")
        with _streamed(db, file, parquet, columns) as rows:
            yield db.sql(
                "SELECT position, NULL::BLOB AS line, record::{{ type }} AS record FROM {{ rows }}",
                type=Sql(_sql_type(dict(structure))),
                rows=rows,
            )


@contextmanager
def parquet_as_lines(db: Database, file: SourceFile, keys: Collection[str]) -> Iterator[Relation]:
    """`position` and `line`: those columns as JSON, in which maps and structs look the same."""
    with _opened(file) as parquet:
        columns = [name for name in parquet.schema_arrow.names if name in keys]
        if not columns:
            raise InputError(file, "has none of the expected columns")
        with _streamed(db, file, parquet, columns) as rows:
            yield rows.select("position, encode(to_json(record)::VARCHAR) AS line")


@contextmanager
def _opened(file: SourceFile) -> Iterator[pq.ParquetFile]:
    with file.open_native() as raw:
        yield file.location.patiently(
            lambda: pq.ParquetFile(raw, pre_buffer=True, page_checksum_verification=True)
        )


def _streamed(
    db: Database, file: SourceFile, parquet: pq.ParquetFile, columns: list[str]
) -> AbstractContextManager[Relation]:
    """`position`, and those columns as `record`."""
    fields = parquet.read_row_groups([], columns=columns).schema
    schema = pa.schema([("position", pa.int64()), ("record", pa.struct(fields))])

    def fetch(group: int) -> Iterator[pa.RecordBatch]:
        """The first batch brings all of the row group's bytes."""
        rest = parquet.iter_batches(_BATCH_ROWS, [group], columns, use_threads=False)
        return chain(list(islice(rest, 1)), rest)

    def batches() -> Iterator[pa.RecordBatch]:
        first = 1
        # A row group at a time, so that what is fetched ahead stays small.
        for group in range(parquet.num_row_groups):
            for batch in file.location.patiently(partial(fetch, group)):
                positions = np.arange(first, first + len(batch))
                yield pa.record_batch([positions, batch.to_struct_array()], schema=schema)
                first += len(batch)

    return db.streaming(batches(), schema)
