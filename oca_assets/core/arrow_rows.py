"""Large tables that come in parts, and are written by Arrow.

DuckDB copies and hashes a text for each row that it writes. Arrow can keep it once, with a number
in each row, and writes those several times faster.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.core.database import Relation

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray

Part = Iterable["pa.Table"]

_ROWS_AT_ONCE = 120_000
_WORTH_A_DICTIONARY = 4  # uses of each text


@dataclass(frozen=True)
class ArrowRows:
    """A table's rows, in parts. Columns that the table lacks are ignored.

    Each part is read on a thread of its own, so one that is a generator does its work there, and
    must not use the database. Listing the parts may.
    """

    parts: Iterable[Part]


def in_batches(rows: Relation) -> Iterator["pa.Table"]:
    """The rows of a query, which is running until the last is taken."""
    import pyarrow as pa

    return map(pa.table, rows.to_arrow_reader(_ROWS_AT_ONCE))


def coded(rows: "pa.Table") -> "pa.Table":
    """With each text once, and its number in the rows."""
    import pyarrow as pa

    columns = (c.dictionary_encode() if c.type == pa.string() else c for c in rows.columns)
    return pa.table(list(columns), rows.column_names).combine_chunks()


def repeat(rows: "pa.Table", places: "NDArray[np.int32]") -> dict[str, "pa.Array"]:
    """The columns of `rows.take(places)`. Texts that stand often are in them only once."""
    import numpy as np
    import pyarrow.compute as pc

    is_used = np.zeros(len(rows), bool)
    is_used[places] = True
    used = rows.filter(is_used)
    places = (np.cumsum(is_used, dtype=np.int32) - 1).take(places)
    if len(places) >= _WORTH_A_DICTIONARY * len(used):
        used = coded(used)
    return {
        name: pc.take(_compact(column.combine_chunks()), places, boundscheck=False)
        for name, column in zip(used.column_names, used.columns, strict=True)
    }


def _compact(column: "pa.Array") -> "pa.Array":
    """Without the texts that no row has any more, which would be written too."""
    import pyarrow as pa

    if not pa.types.is_dictionary(column.type):
        return column
    used = column.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(used.indices, column.dictionary.take(used.dictionary))


def write_arrow(
    rows: "pa.Table", schema: "pa.Schema", path: Path, chosen_by: Collection[str]
) -> int:
    """The columns of `schema`, as one row group, since each group has its own copy of the texts.

    Only the columns `chosen_by` get the statistics by which a reader skips the group.
    """
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = {
        field.name: column if pa.types.is_dictionary(column.type) else column.cast(field.type)
        for field, column in zip(schema, rows.select(schema.names).columns, strict=True)
    }
    pq.write_table(
        pa.table(columns),
        path,
        row_group_size=max(1, len(rows)),
        compression="zstd",
        compression_level=1,
        use_dictionary=[
            name for name, column in columns.items() if pa.types.is_dictionary(column.type)
        ],
        dictionary_pagesize_limit=1 << 30,
        write_batch_size=1 << 16,
        write_statistics=[name for name in columns if name in chosen_by],
        store_schema=False,  # or Arrow's readers would give these columns another type
    )
    return len(rows)
