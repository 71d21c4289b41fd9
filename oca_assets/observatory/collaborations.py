"""The outputs that each entity shares with each country, institution and funder.

Pairs far outnumber everything else, and nearly half are different, so a hash table of them never
fits the processor's cache. They are a product of sparse matrices instead: entities by outputs,
times outputs by partners. `collaboration_steps/` gives the cells of the second.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from oca_assets.core.arrow_rows import ArrowRows, coded, repeat
from oca_assets.core.database import Relation
from oca_assets.observatory.blocks import Places, StoredBlock, look_up
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.matrices import cells_as_matrix, in_order, placed

# An output with more of a kind than this makes no pairs of that kind, so it adds at most some tens
# of thousands of pairs, and not millions.
MOST_PARTNERS = 100
_CROWDED_KINDS = ("author", "institution", "funder")
_PARTNER_KINDS = ("country", "institution", "funder")
_AS_PARTNER = "entity_type AS partner_type, entity_id AS partner_id, entity_name AS partner_name"
_PAIRS_AT_ONCE = 4_000_000  # about 200 MB, outside the limit that DuckDB keeps


@dataclass(frozen=True)
class _Partners:
    names: pa.Table
    keys: pa.Table
    of_outputs: csr_array
    of_family: csr_array  # by partner: itself, its ancestors and its descendants
    crowds: Mapping[str, Places]  # by kind, the outputs that have too many of it

    def pairs(self, stored: StoredBlock) -> Iterator[pa.Table]:
        entities, members = stored.members(self.of_outputs.shape[0])
        if len(self.crowds.get(stored.kind, ())):
            members = members.copy()
            members.data[np.isin(members.indices, self.crowds[stored.kind], kind="table")] = 0
            members.eliminate_zeros()
        is_partner = stored.kind in _PARTNER_KINDS
        own = look_up(entities, self.keys)["place"].to_numpy() if is_partner else None
        entities = entities.drop_columns("entity_number")
        for some in self._slices(members):
            counts = members[some] @ self.of_outputs
            if own is not None:
                counts -= counts * self.of_family[own[some]]
            found = counts.tocoo()
            yield pa.table(
                repeat(entities[some], found.row)
                | repeat(self.names, found.col)
                | {"outputs_count": found.data}
            )

    def _slices(self, members: csr_array) -> Iterator[slice]:
        partners_in_output = np.diff(self.of_outputs.indptr).astype(np.int64)
        most_pairs = np.minimum(members @ partners_in_output, len(self.names))
        starts = np.flatnonzero(np.diff(np.cumsum(most_pairs) // _PAIRS_AT_ONCE)) + 1
        return (slice(*ends) for ends in pairwise([0, *starts, len(most_pairs)]))


def collaborations(of: Entities, organisations: Relation) -> ArrowRows:
    db, blocks, outputs = of.db, of.blocks(), of.places()

    def step(name: str, **values: object) -> Relation:
        return db.query(f"observatory/collaboration_steps/{name}.sql", **values)

    crowds = db.store(step("crowds", bridge=of.bridge, kinds=_CROWDED_KINDS, most=MOST_PARTNERS))
    crowded = crowds.join(outputs, "output_number")
    keys = placed(db, of.keys.filter(f"entity_type IN {_PARTNER_KINDS}"))
    named = step(
        "partners",
        bridge=of.bridge,
        crowds=crowds,
        partners=keys,
        outputs=outputs,
        kinds=_PARTNER_KINDS,
    )
    family = step("family", organisations=organisations, partners=keys)
    partners = _Partners(
        coded(in_order(keys, _AS_PARTNER)),
        keys.select("entity_number, publication_year, place").to_arrow_table(),
        cells_as_matrix(named, len(outputs), len(keys)),
        cells_as_matrix(family, len(keys), len(keys)),
        {
            kind: crowded.filter(f"entity_type = '{kind}'").to_arrow_table()["place"].to_numpy()
            for kind in _CROWDED_KINDS
        },
    )
    return ArrowRows(map(partners.pairs, blocks))
