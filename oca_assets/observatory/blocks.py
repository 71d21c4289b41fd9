"""Which outputs each entity has, as blocks of a sparse matrix: entities by outputs.

Most of the entities' tables are this matrix times another, of what the outputs are. The bridge is
turned into it once in a run, and a block then takes little memory and no join or hash table.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import feather
from scipy.sparse import coo_array, csr_array

from oca_assets.core.database import Database, Relation, query_digest
from oca_assets.core.shares import count_shares, cuts, in_ranges

Places = NDArray[np.int32]

_KEY = ("entity_number", "publication_year")
_NAMES = ["entity_type", "entity_id", "entity_name", "publication_year"]
_CELLS_AT_ONCE = 1_000_000
_AUTHORS_AT_ONCE, _OTHERS_AT_ONCE = 100_000, 20_000  # the others take longer, for their intervals
_BYTES_A_CELL, _BYTES_AN_ENTITY = 80, 400  # while a share of the bridge is turned into blocks


@dataclass(frozen=True)
class Block:
    """Some entities of one kind, each with a row. Its outputs are in the order of their places."""

    kind: str
    entities: pa.Table  # as in `entity_keys`
    starts: Places  # of each entity's cells, and last their end
    outputs: Places  # by cell
    weights: NDArray[np.float64]  # by cell: the fractional weight, or 0 for none

    def look_up(self, rows: pa.Table, key: Sequence[str] = _KEY) -> dict[str, pa.ChunkedArray]:
        """The other columns of `rows`, for each entity; null where it has no row."""
        found = _numbered(self.entities.select(key)).join(rows, key, use_threads=False)
        found = found.sort_by("entity")
        return {name: found[name] for name in rows.column_names if name not in key}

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
        """The entities as every table names them, and a 1 for each of their outputs."""
        rows = feather.read_table(self.path, [*_NAMES, "outputs"], use_threads=False)
        own = rows["outputs"].chunk(0)
        cells = np.ones(len(own.values), np.int32), own.values.to_numpy(), own.offsets.to_numpy()
        return rows.select(_NAMES), csr_array(cells, (len(rows), outputs))

    def load(self) -> Block:
        rows = feather.read_table(self.path, use_threads=False)
        outputs, weights = (rows[name].chunk(0) for name in ("outputs", "weights"))
        cells = (part.to_numpy() for part in (outputs.offsets, outputs.values, weights.values))
        return Block(self.kind, rows.drop_columns(["outputs", "weights"]), *cells)


@dataclass(frozen=True)
class Entities:
    """The rows of `outputs`, `output_entities` and `entity_keys`, for the same years."""

    db: Database
    outputs: Relation
    bridge: Relation
    keys: Relation
    scratch: Path

    def places(self) -> Relation:
        """The `place` of each `output_number`: its column in a block."""
        place = "(row_number() OVER (ORDER BY output_number) - 1)::INTEGER AS place"
        return self.db.store(self.outputs.select(f"output_number, {place}"))

    def blocks(self) -> list[StoredBlock]:
        folder = self.scratch / f"blocks-{query_digest(self.outputs, self.bridge, self.keys)}"
        if not folder.exists():
            unfinished = Path(mkdtemp(dir=self.scratch))
            with self.db.scope():
                self._write_blocks(unfinished)
            unfinished.rename(folder)
        return [StoredBlock(path) for path in sorted(folder.iterdir())]

    def _write_blocks(self, folder: Path) -> None:
        places = self.places()
        for number, (bridge, keys) in enumerate(self._shares()):
            entities = keys.to_arrow_table()
            matrix = _matrix(self.db, bridge, entities, places)
            _write_share(entities, matrix, folder / f"{number:04d}", self.db.threads)

    def _shares(self) -> Iterator[tuple[Relation, Relation]]:
        # Entities of like size share the draws for their intervals. Authors have none.
        for kinds, order in (("<> 'author'", "entity_type, outputs_count"), ("= 'author'", None)):
            both = [rows.filter(f"entity_type {kinds}") for rows in (self.bridge, self.keys)]
            at = entity_cuts(self.db, both[0], _BYTES_A_CELL)
            at |= entity_cuts(self.db, both[1], _BYTES_AN_ENTITY)
            for bridge, keys in zip(
                *(in_ranges(r, "entity_number", at) for r in both), strict=True
            ):
                yield bridge, keys.order(order) if order else keys


def entity_cuts(db: Database, rows: Relation, bytes_each: int) -> set[int]:
    """The entity numbers that divide rows into shares that fit in the memory."""
    return cuts(db, rows, "entity_number", count_shares(db, db.count(rows) * bytes_each))


def _numbered(entities: pa.Table) -> pa.Table:
    return entities.append_column("entity", pa.array(np.arange(len(entities), dtype=np.int32)))


def _matrix(db: Database, bridge: Relation, entities: pa.Table, places: Relation) -> csr_array:
    with db.scope():
        cells = db.sql(
            """
            SELECT entity, place, coalesce(fractional_weight, 0) FROM {{ bridge }}
            JOIN {{ entities }} USING (entity_number, publication_year)
            JOIN {{ places }} USING (output_number)
            """,
            bridge=bridge,
            entities=db.store_arrow(_numbered(entities.select(_KEY))),
            places=places,
        )
        entity, place, weight = (column.to_numpy() for column in cells.to_arrow_table().columns)
    matrix = coo_array((weight, (entity, place)), (len(entities), len(places)))
    matrix.has_canonical_format = True  # the bridge repeats no cell, and each block sorts its own
    return matrix.tocsr()


def _write_share(entities: pa.Table, matrix: csr_array, stem: Path, threads: int) -> None:
    coded = entities["entity_type"].dictionary_encode().combine_chunks()
    kinds, names = coded.indices.to_numpy(), coded.dictionary.to_pylist()
    by_cells = matrix.indptr[1:] // _CELLS_AT_ONCE
    by_count = np.arange(len(entities)) // (
        _AUTHORS_AT_ONCE if "author" in names else _OTHERS_AT_ONCE
    )
    starts = np.flatnonzero(np.diff([kinds, by_cells, by_count], prepend=-1).any(axis=0))

    def write(ends: tuple[int, int]) -> None:
        first, last = ends
        own = matrix[first:last]
        # Sums of real numbers depend on their order, and so do the intervals' draws.
        own.sort_indices()
        rows = entities[first:last].combine_chunks()
        for name, cells in (("outputs", own.indices), ("weights", own.data)):
            rows = rows.append_column(name, pa.ListArray.from_arrays(own.indptr, cells))
        path = f"{stem}-{first:010d}.{rows['entity_type'][0]}"
        feather.write_feather(rows, path, compression="zstd", chunksize=len(rows))

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(write, pairwise([*starts, len(entities)])))
