"""Rows in which a few texts stand very often.

DuckDB copies and hashes a text for each row that it writes. Arrow keeps it once, with a number in
each row, and writes those several times faster.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.core.database import Database, Relation
from oca_assets.core.shares import all_of

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray

Part = Callable[[], "pa.Table"]


@dataclass(frozen=True)
class ArrowShare:
    """A share of a table's rows, in one part or more that can be made side by side."""

    parts: Sequence[Part]

    def relation(self, db: Database) -> Relation:
        return all_of(db, (db.store_arrow(make()) for make in self.parts))


def repeat(rows: "pa.Table", places: "NDArray[np.int32]") -> dict[str, "pa.Array"]:
    """The columns of `rows.take(places)`, with each text in them only once."""
    import numpy as np
    import pyarrow as pa

    is_used = np.zeros(len(rows), bool)
    is_used[places] = True
    used = rows.filter(is_used).combine_chunks()
    places = (np.cumsum(is_used, dtype=np.int32) - 1)[places]
    columns = {}
    for name, column in zip(used.column_names, used.columns, strict=True):
        coded = column.dictionary_encode() if column.type == pa.string() else column
        columns[name] = coded.combine_chunks().take(places)
    return columns


def write_repeated(rows: "pa.Table", path: Path) -> int:
    """As one row group, since each group has its own copy of the texts."""
    import pyarrow.parquet as pq

    pq.write_table(
        rows,
        path,
        row_group_size=max(1, len(rows)),
        compression="zstd",
        compression_level=1,
        dictionary_pagesize_limit=1 << 30,
        write_batch_size=1 << 16,
        write_statistics=False,
        store_schema=False,  # or Arrow's readers would give these columns another type
    )
    return len(rows)
