"""From rows to sparse matrices."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from oca_assets.core.database import Database, Relation


def indexed(db: Database, rows: Relation, name: str = "index", by: str = "") -> Relation:
    """With an index for each: its row or column in a matrix. An order fixes that of every sum."""
    order = f"ORDER BY {by}" if by else ""
    return db.store(rows.select(f"*, (row_number() OVER ({order}) - 1)::INTEGER AS {name}"))


def in_order(rows: Relation, columns: str = "* EXCLUDE (index)") -> pa.Table:
    """Rows that are `indexed`."""
    return rows.order("index").select(columns).to_arrow_table()


def cells_as_matrix(cells: Relation, rows: int, columns: int) -> csr_array:
    """`cells` has a row's index, a column's index, and a value unless that is 1. Repeats add up."""
    row, column, *value = (each.to_numpy() for each in cells.to_arrow_table().columns)
    values = value[0] if value else np.ones(len(row), np.int32)
    return csr_array((values, (row, column)), (rows, columns))
