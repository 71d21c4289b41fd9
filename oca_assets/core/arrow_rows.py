"""Rows that are made with NumPy and written by Arrow.

DuckDB copies and hashes a text for each row that it writes. Arrow can keep it once, with a number
in each row, and writes those several times faster.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.core.database import Database, Relation

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray

Part = Callable[[], Iterable["pa.Table"]]

_WORTH_A_DICTIONARY = 4  # uses of each text


@dataclass(frozen=True)
class ArrowRows:
    """A table's rows, in parts that can be made side by side. Other columns are ignored."""

    parts: Sequence[Part]

    def relation(self, db: Database, types: Mapping[str, str]) -> Relation:
        schema = arrow_schema(db, types)
        tables = (rows.select(schema.names).cast(schema) for make in self.parts for rows in make())
        with db.streaming((b for rows in tables for b in rows.to_batches()), schema) as streamed:
            return db.store(streamed)


def arrow_schema(db: Database, types: Mapping[str, str]) -> "pa.Schema":
    return db.empty(types).to_arrow_table().schema


def repeat(rows: "pa.Table", places: "NDArray[np.int32]") -> dict[str, "pa.Array"]:
    """The columns of `rows.take(places)`. Texts that stand often are in them only once."""
    import numpy as np
    import pyarrow as pa

    is_used = np.zeros(len(rows), bool)
    is_used[places] = True
    used = rows.filter(is_used).combine_chunks()
    places = (np.cumsum(is_used, dtype=np.int32) - 1)[places]
    are_frequent = len(places) >= _WORTH_A_DICTIONARY * len(used)
    columns = {}
    for name, column in zip(used.column_names, used.columns, strict=True):
        is_coded = are_frequent and column.type == pa.string()
        coded = column.dictionary_encode() if is_coded else column
        columns[name] = coded.combine_chunks().take(places)
    return columns


def write_arrow(rows: "pa.Table", schema: "pa.Schema", path: Path) -> int:
    """The columns of `schema`, as one row group, since each group has its own copy of the texts."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = {
        field.name: column if pa.types.is_dictionary(column.type) else column.cast(field.type)
        for field, column in zip(schema, rows.select(schema.names).columns, strict=True)
    }
    plain = (pa.string(), pa.float64())
    pq.write_table(
        pa.table(columns),
        path,
        row_group_size=max(1, len(rows)),
        compression="zstd",
        compression_level=1,
        use_dictionary=[name for name, column in columns.items() if column.type not in plain],
        dictionary_pagesize_limit=1 << 30,
        write_batch_size=1 << 16,
        write_statistics=schema.names[:1],  # which rows are mostly chosen by
        store_schema=False,  # or Arrow's readers would give these columns another type
    )
    return len(rows)
