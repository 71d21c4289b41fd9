"""The bridge from each output to its entities.

`entity_kinds/` has a query for each kind. Most give the bridge's rows themselves: `output_number`,
`publication_year`, `entity_id`, `entity_name`, and whichever other columns apply. Organisations and
places have weights and ancestors to be worked out, so they go through `credit_shares.py`.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from oca_assets.core.arrow_rows import ArrowRows, in_batches, repeat
from oca_assets.core.database import Database, Relation
from oca_assets.observatory.bridge_queries import WITH_OUTPUT_ID, of_kind, step, with_entity_numbers
from oca_assets.observatory.credit_shares import credited
from oca_assets.observatory.credits import RowsByKind
from oca_assets.observatory.matrices import placed
from oca_assets.observatory.people import with_claims


def output_entities(
    db: Database,
    outputs: Relation,
    organisations: Relation,
    crossref: Relation,
    groups: Relation,
    orcid: Relation,
    people: Relation,
) -> ArrowRows:
    numbered = placed(db, organisations).select("* RENAME (place AS organisation)")
    authorships = db.store(step(db, "authorships", outputs=outputs, organisations=numbered))
    is_given = bool(db.count(crossref))
    records = db.store(
        step(db, "crossref_records", outputs=outputs, crossref=crossref, is_given=is_given)
    )
    listed = of_kind(db, "authors", authorships=authorships)
    articles = outputs.filter("article_id IS NOT NULL")
    by_query = {
        "author": with_claims(db, listed, outputs, orcid, people),
        "journal": of_kind(db, "journals", outputs=outputs),
        "book": of_kind(db, "books", crossref_records=records),
        "language": of_kind(db, "languages", outputs=outputs),
        "scielo": of_kind(db, "scielo", outputs=outputs, articles=articles),
        "collection": of_kind(db, "collections", outputs=articles),
        "scielo_language": of_kind(db, "languages", outputs=articles),
    }

    def parts() -> Iterator[RowsByKind]:
        yield from credited(db, outputs, authorships, records, numbered, groups)
        for kind, rows in by_query.items():
            for batch in in_batches(with_entity_numbers(db, kind, rows).select(WITH_OUTPUT_ID)):
                yield [(kind, batch)]

    return ArrowRows(map(_completed, parts()))


def _completed(found: RowsByKind) -> Iterator[pa.Table]:
    """With the columns that a kind has no use for."""
    for kind, rows in found:
        zeros = np.zeros(len(rows), np.int32)
        yield pa.table(
            repeat(pa.table({"entity_type": [kind]}), zeros)
            | dict.fromkeys(("is_inherited", "is_claimed"), zeros)
            | dict.fromkeys(("fractional_weight", "orcid", "ror"), pa.nulls(len(rows)))
            | dict(zip(rows.column_names, rows.columns, strict=True))
        )
