"""Large tables that come in parts, and are written by Arrow.

DuckDB copies and hashes a text for each row that it writes. Arrow can keep it once, with a number
in each row, and writes those several times faster.
"""

from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from oca_assets.core.database import Relation

# A table's rows, a part at a time. Columns that the table lacks are ignored.
Parts = Iterator[pa.Table]

_ROWS_AT_ONCE = 120_000
_CODED = pa.dictionary(pa.int32(), pa.string())


def in_parts(rows: Relation) -> Parts:
    """The rows of a query, which is running until the last is taken."""
    return map(pa.table, rows.to_arrow_reader(_ROWS_AT_ONCE))


def repeat(rows: pa.Table, indexes: NDArray[np.int32]) -> dict[str, pa.Array]:
    """The columns of `rows.take(indexes)`, with each text in them only once."""
    is_used = np.zeros(len(rows), bool)
    is_used[indexes] = True
    used = rows.filter(is_used)
    indexes = (np.cumsum(is_used, dtype=np.int32) - 1).take(indexes)
    return {
        name: pc.take(_coded(column.combine_chunks()), indexes, boundscheck=False)
        for name, column in zip(used.column_names, used.columns, strict=True)
    }


def _coded(column: pa.Array) -> pa.Array:
    return column.dictionary_encode() if column.type == pa.string() else column


def write_parts(
    parts: Iterable[pa.Table], schema: pa.Schema, path: Path, filtered_by: Collection[str]
) -> int:
    """Writes the columns of `schema`, and returns the number of rows.

    The texts that the first part has only once are kept so throughout. Only the columns
    `filtered_by` get the statistics by which a reader skips a part.
    """
    parts = filter(len, parts)
    first = next(parts, schema.empty_table())
    texts = [name for name in schema.names if first[name].type == _CODED]
    schema = pa.schema(f.with_type(_CODED) if f.name in texts else f for f in schema)
    file = pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=texts,
        dictionary_pagesize_limit=1 << 30,
        write_batch_size=1 << 16,
        write_statistics=[name for name in schema.names if name in filtered_by],
        store_schema=False,  # or Arrow's readers would give the texts another type
    )

    # Each part is written while the next one is worked out.
    with file, ThreadPoolExecutor(1) as thread:
        count, writing = 0, None
        for part in chain([first], parts):
            typed, count = part.select(schema.names).cast(schema), count + len(part)
            if writing:
                writing.result()
            # As one row group, since each group has its own copy of the texts.
            writing = thread.submit(file.write_table, typed, len(typed) or 1)
        assert writing
        writing.result()
    return count
