"""Blocks of the matrix of entities by outputs, each in a temporary file."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import feather
from scipy.sparse import csr_array

from oca_assets.core.threads import on_threads

Places = NDArray[np.int32]

KEY = ("entity_number", "publication_year")
_NAMES = ["entity_type", "entity_id", "entity_name", *KEY]
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Block:
    """Some entities of one kind. Each has a cell for each of its outputs, in their order."""

    kind: str
    entities: pa.Table  # as in `entity_keys`
    starts: Places  # of each entity's cells, and last their end
    outputs: Places  # by cell
    weights: NDArray[np.float64]  # by cell: the fractional weight, or 0 for none

    def count(self, is_counted: NDArray[np.bool_]) -> NDArray[np.intp]:
        """For each entity, how many of its cells are."""
        return np.diff(np.concatenate([[0], np.cumsum(is_counted)])[self.starts])

    def matrix(self, values: NDArray[np.generic], columns: Places, width: int) -> csr_array:
        """With a value and a column for each cell. Values in one column count as their sum."""
        return csr_array((values, columns, self.starts), (len(self.entities), width))


@dataclass(frozen=True)
class StoredBlock:
    path: Path

    @property
    def kind(self) -> str:
        return self.path.suffix[1:]

    def members(self, outputs: int) -> tuple[pa.Table, csr_array]:
        """The entities' keys and names, and a 1 for each of their outputs."""
        rows = feather.read_table(self.path, [*_NAMES, "outputs"], use_threads=False)
        own = rows["outputs"].chunk(0)
        cells = np.ones(len(own.values), np.int32), own.values.to_numpy(), own.offsets.to_numpy()
        return rows.select(_NAMES), csr_array(cells, (len(rows), outputs))

    def load(self) -> Block:
        rows = feather.read_table(self.path, use_threads=False)
        outputs, weights = (rows[name].chunk(0) for name in ("outputs", "weights"))
        cells = (part.to_numpy() for part in (outputs.offsets, outputs.values, weights.values))
        return Block(self.kind, rows.drop_columns(["outputs", "weights"]), *cells)


def look_up(
    entities: pa.Table, rows: pa.Table, key: Sequence[str] = KEY
) -> dict[str, pa.ChunkedArray]:
    """The other columns of `rows`, for each entity; null where it has no row."""
    found = numbered(entities.select(key)).join(rows, key, use_threads=False).sort_by("entity")
    return {name: found[name] for name in rows.column_names if name not in key}


def numbered(entities: pa.Table) -> pa.Table:
    """With `entity`, which is each one's row."""
    return entities.append_column("entity", pa.array(np.arange(len(entities), dtype=np.int32)))


def write_blocks(
    entities: pa.Table, matrix: csr_array, most_entities: int, folder: Path, threads: int
) -> None:
    """`matrix` has a row for each of `entities`, among which each kind stands together."""
    kinds = entities["entity_type"].dictionary_encode().combine_chunks().indices.to_numpy()
    by_cells = matrix.indptr[1:] // _CELLS_AT_ONCE
    by_count = np.arange(len(entities)) // most_entities
    starts = np.flatnonzero(np.diff([kinds, by_cells, by_count], prepend=-1).any(axis=0))

    def write(block: tuple[int, tuple[int, int]]) -> None:
        number, (first, last) = block
        own = matrix[first:last]
        # Sums of real numbers depend on their order, and so do the intervals' draws.
        own.sort_indices()
        rows = entities[first:last].combine_chunks()
        for name, cells in (("outputs", own.indices), ("weights", own.data)):
            rows = rows.append_column(name, pa.ListArray.from_arrays(own.indptr, cells))
        path = folder / f"{number:06d}.{rows['entity_type'][0]}"
        feather.write_feather(rows, path, compression="lz4", chunksize=len(rows))

    earlier = len(list(folder.iterdir()))
    on_threads(write, enumerate(pairwise([*starts, len(entities)]), earlier), threads)
