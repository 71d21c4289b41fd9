"""The outputs that each entity shares with each of its partners, such as a country or a journal.

Pairs far outnumber everything else, and nearly half are different, so a hash table of them never
fits the processor's cache. They are a product of sparse matrices instead: entities by outputs,
times outputs by partners. `collaboration_steps/` gives the cells of both.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from oca_assets.core.arrow_rows import Parts, repeat
from oca_assets.core.database import Relation
from oca_assets.core.matrices import cells_as_matrix, in_order, indexed
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.entity_queries import of_kind, with_entity_numbers
from oca_assets.schema.observatory import PARTNER_TYPES

# An output with more of a kind than this makes no pairs of that kind, so it adds at most some tens
# of thousands of pairs, and not millions.
MOST_PARTNERS = 100
_CROWDED_KINDS = ("author", "institution", "funder")
_AS_ENTITY = "entity_type, entity_id, entity_name, publication_year"
_AS_PARTNER = "entity_type AS partner_type, entity_id AS partner_id, entity_name AS partner_name"
_BYTES_A_ROW, _BYTES_AN_ENTITY = 100, 600
_PAIRS_A_PART = 2_000_000  # about 100 MB, outside the limit that DuckDB keeps


def collaborations(of: Entities, organisations: Relation) -> Parts:
    db = of.db

    def step(name: str, **values: object) -> Relation:
        return db.query(f"observatory/collaboration_steps/{name}.sql", **values)

    def members(rows: Relation, entities: Relation) -> csr_array:
        cells = step("members", output_entities=rows, entities=entities, **known)
        return cells_as_matrix(cells, len(entities), len(outputs))

    outputs = indexed(db, of.outputs.select("output_number"))
    crowds = step(
        "crowds", output_entities=of.output_entities, kinds=_CROWDED_KINDS, most=MOST_PARTNERS
    )
    known = {"outputs": outputs, "crowds": db.store(crowds)}
    # Ancestors are among an output's partners too, so that two entities agree on what they share.
    is_partner = f"entity_type IN {PARTNER_TYPES} AND entity_type <> 'journal'"
    # From the outputs, since a journal that the input has only in part is no entity.
    in_journals = with_entity_numbers(db, "journal", of_kind(db, "journals", outputs=of.outputs))
    in_journals = in_journals.select("*, 'journal' AS entity_type")
    journals = in_journals.aggregate(
        "entity_number, entity_type, entity_id, min(entity_name), publication_year"
    )
    others = of.entity_keys.filter(is_partner).select(f"entity_number, {_AS_ENTITY}")
    partners = indexed(db, others.union(journals))
    partner_names = in_order(partners, _AS_PARTNER)
    of_outputs = members(of.output_entities.filter(is_partner), partners)
    of_outputs = (of_outputs + members(in_journals, partners)).T.tocsr()

    for some in of.shards(_BYTES_A_ROW, _BYTES_AN_ENTITY):
        # By year, so that few parts have to be divided among the years' files.
        keys = some.entity_keys.select(f"entity_number, {_AS_ENTITY}")
        entities = indexed(db, keys, by="publication_year")
        names, own = in_order(entities, _AS_ENTITY), members(some.output_entities, entities)
        relatives = step(
            "family", organisations=organisations, entities=entities, partners=partners
        )
        family = cells_as_matrix(relatives, len(entities), len(partners))
        for part in _parts(own, of_outputs):
            counts = own[part] @ of_outputs
            pairs = (counts - counts * family[part]).tocoo()
            columns = repeat(names[part], pairs.row) | repeat(partner_names, pairs.col)
            yield pa.table(columns | {"outputs_count": pairs.data})


def _parts(members: csr_array, of_outputs: csr_array) -> Iterator[slice]:
    """Ranges of the entities, each with about as many pairs as are written at once."""
    partners_in_output = np.diff(of_outputs.indptr).astype(np.int64)
    most_pairs = np.minimum(members @ partners_in_output, of_outputs.shape[1])
    starts = np.flatnonzero(np.diff(np.cumsum(most_pairs) // _PAIRS_A_PART)) + 1
    return (slice(*ends) for ends in pairwise([0, *starts, len(most_pairs)]))
