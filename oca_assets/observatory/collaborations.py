"""The outputs that each entity shares with each country, institution and funder.

Pairs far outnumber everything else, and nearly half are different, so a hash table of them never
fits the processor's cache. They are a product of sparse matrices instead: entities by outputs,
times outputs by partners. `collaboration_steps/` gives the matrices' cells.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from oca_assets.core.database import Database, Relation
from oca_assets.core.repeated_texts import ArrowShare, repeat
from oca_assets.observatory.entities import Entities

# An output with more of a kind than this makes no pairs of that kind, so it adds at most some tens
# of thousands of pairs, and not millions.
MOST_PARTNERS = 100
_PARTNER_KINDS = ("country", "institution", "funder")
_ENTITY = "entity_number, publication_year, entity_type, entity_id, entity_name"
_AS_PARTNER = "entity_type AS partner_type, entity_id AS partner_id, entity_name AS partner_name"
_PAIRS_AT_ONCE = 4_000_000  # about 200 MB, outside the limit that DuckDB keeps


@dataclass(frozen=True)
class _Matrices:
    entities: pa.Table
    partners: pa.Table
    entities_by_outputs: csr_array
    outputs_by_partners: csr_array
    entities_by_family: csr_array

    def share(self) -> ArrowShare:
        partners_in_output = np.diff(self.outputs_by_partners.indptr).astype(np.int64)
        most_pairs = np.minimum(self.entities_by_outputs @ partners_in_output, len(self.partners))
        starts = np.flatnonzero(np.diff(np.cumsum(most_pairs) // _PAIRS_AT_ONCE)) + 1
        ends = pairwise([0, *starts, len(self.entities)])
        return ArrowShare([partial(self._pairs, slice(*each)) for each in ends])

    def _pairs(self, some: slice) -> pa.Table:
        counts = self.entities_by_outputs[some] @ self.outputs_by_partners
        pairs = (counts - counts * self.entities_by_family[some]).tocoo()
        return pa.table(
            repeat(self.entities[some], pairs.row)
            | repeat(self.partners, pairs.col)
            | {"outputs_count": pairs.data.astype(np.int64)}
        )


def collaborations(of: Entities, organisations: Relation) -> Iterator[ArrowShare]:
    db = of.db

    def step(name: str, **values: object) -> Relation:
        return db.query(f"observatory/collaboration_steps/{name}.sql", **values)

    crowds = db.store(step("crowds", bridge=of.bridge, most=MOST_PARTNERS))
    partners = _placed(db, of.keys.filter(f"entity_type IN {_PARTNER_KINDS}"), _ENTITY)
    family = db.store(step("family", organisations=organisations, partners=partners))
    named = db.store(
        step("partners", bridge=of.bridge, crowds=crowds, partners=partners, kinds=_PARTNER_KINDS)
    )
    outputs = _placed(db, named.select("output_number").distinct(), "output_number")
    outputs_by_partners = _matrix(
        named.join(outputs, "output_number").select("place, partner"), outputs, partners
    )
    partner_names = _in_order(partners, _AS_PARTNER)
    for bridge, keys in of.shares(bytes_a_row=80, bytes_an_entity=400):
        with db.scope():
            entities = _placed(db, keys, _ENTITY)
            members = step(
                "members", bridge=bridge, crowds=crowds, entities=entities, outputs=outputs
            )
            relatives = entities.join(family, "entity_number, publication_year")
            matrices = _Matrices(
                _in_order(entities, "entity_type, entity_id, entity_name, publication_year"),
                partner_names,
                _matrix(members, entities, outputs),
                outputs_by_partners,
                _matrix(relatives.select("place, partner"), entities, partners),
            )
        yield matrices.share()


def _placed(db: Database, rows: Relation, columns: str) -> Relation:
    """With a `place` for each: its row or column in a matrix."""
    return db.store(rows.select(f"{columns}, (row_number() OVER () - 1)::INTEGER AS place"))


def _in_order(placed: Relation, columns: str) -> pa.Table:
    return placed.order("place").select(columns).to_arrow_table()


def _matrix(cells: Relation, rows: Relation, columns: Relation) -> csr_array:
    """A 1 at each of `cells`, which has a place among `rows` and one among `columns`."""
    row, column = (places.to_numpy() for places in cells.to_arrow_table().columns)
    return csr_array((np.ones(len(row), np.int32), (row, column)), (len(rows), len(columns)))
