"""Which outputs each entity has, as a sparse matrix: entities by outputs.

Most of the entities' tables are this matrix times another, of what the outputs are. The bridge is
turned into it once in a run, and each of its blocks then needs little memory and no hash table.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import pyarrow as pa
from scipy.sparse import coo_array, csr_array

from oca_assets.core.database import Database, Relation, query_digest
from oca_assets.core.shards import count_shards, cuts, in_ranges
from oca_assets.observatory.blocks import KEY, StoredBlock, numbered, write_blocks

_PLACES, _BLOCKS = "places.parquet", "blocks"
_BYTES_A_CELL, _BYTES_AN_ENTITY = 80, 400  # while a shard of the bridge is turned into blocks
# For the other kinds and for authors: the order of the entities, and how many make a block.
# Intervals take long, and entities of one size share their draws. Authors have none.
_LAYOUTS = {
    "entity_type <> 'author'": ("entity_type, outputs_count", 20_000),
    "entity_type = 'author'": (None, 100_000),
}


@dataclass(frozen=True)
class Entities:
    """The rows of `outputs`, `output_entities` and `entity_keys`, for the same years."""

    db: Database
    outputs: Relation
    bridge: Relation
    keys: Relation
    scratch: Path

    def places(self) -> Relation:
        """The `place` of each `output_number`: its column in the matrix."""
        return self.db.parquet(self._folder() / _PLACES)

    def blocks(self) -> list[StoredBlock]:
        return [StoredBlock(path) for path in sorted((self._folder() / _BLOCKS).iterdir())]

    def _folder(self) -> Path:
        folder = self.scratch / f"matrix-{query_digest(self.outputs, self.bridge, self.keys)}"
        if not folder.exists():
            unfinished = Path(mkdtemp(dir=self.scratch))
            with self.db.scope():
                place = "(row_number() OVER (ORDER BY output_number) - 1)::INTEGER AS place"
                places = self.db.store(self.outputs.select(f"output_number, {place}"))
                self.db.write_parquet(places, unfinished / _PLACES, packs_integers=True)
                self._write_blocks(places, unfinished / _BLOCKS)
            unfinished.rename(folder)
        return folder

    def _write_blocks(self, places: Relation, folder: Path) -> None:
        folder.mkdir()
        for kinds, (order, at_once) in _LAYOUTS.items():
            for bridge, keys in self._shards(kinds):
                entities = (keys.order(order) if order else keys).to_arrow_table()
                matrix = self._matrix(bridge, entities, places)
                write_blocks(entities, matrix, at_once, folder, self.db.threads)
                del entities, matrix  # before the next shard is read

    def _shards(self, kinds: str) -> Iterator[tuple[Relation, Relation]]:
        bridge, keys = self.bridge.filter(kinds), self.keys.filter(kinds)
        at = entity_cuts(self.db, bridge, _BYTES_A_CELL)
        at |= entity_cuts(self.db, keys, _BYTES_AN_ENTITY)
        return zip(*(in_ranges(rows, "entity_number", at) for rows in (bridge, keys)), strict=True)

    def _matrix(self, bridge: Relation, entities: pa.Table, places: Relation) -> csr_array:
        with self.db.scope():
            cells = self.db.sql(
                """
                SELECT entity, place,
                    coalesce(entity_weight(fractional_weight, weight_with_descendants), 0)
                FROM {{ bridge }}
                JOIN {{ entities }} USING (entity_number, publication_year)
                JOIN {{ places }} USING (output_number)
                """,
                bridge=bridge,
                entities=self.db.store_arrow(numbered(entities.select(KEY))),
                places=places,
            )
            entity, place, weight = (each.to_numpy() for each in cells.to_arrow_table().columns)
        matrix = coo_array((weight, (entity, place)), (len(entities), len(places)))
        matrix.has_canonical_format = True  # no cell repeats, and each block sorts its own
        return matrix.tocsr()


def entity_cuts(db: Database, rows: Relation, bytes_each: int) -> set[int]:
    """The entity numbers that divide rows into shards that fit in the memory."""
    return cuts(db, rows, "entity_number", count_shards(db, db.count(rows) * bytes_each))
