"""The table `output_entities`: each output with each of its entities.

`entity_kinds/` has a query for each kind. Most give the table's rows themselves: `output_number`,
`publication_year`, `entity_id`, `entity_name`, and whichever other columns apply. Organisations and
areas have weights and ancestors to be worked out, so they go through `credit_shards.py`.
"""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from oca_assets.core.arrow_rows import Parts, in_parts, repeat
from oca_assets.core.database import Database, Relation
from oca_assets.core.matrices import indexed
from oca_assets.core.shards import set_aside
from oca_assets.indicators.partial import of_whole_journals
from oca_assets.observatory.credit_shards import credited
from oca_assets.observatory.credits import RowsByKind
from oca_assets.observatory.entity_queries import WITH_OUTPUT_ID, of_kind, step, with_entity_numbers
from oca_assets.observatory.goals import goals_of
from oca_assets.observatory.people import with_claims

_ONLY_OF_SOME_KINDS = ("fractional_weight", "weight_with_descendants", "apc_weight", "orcid", "ror")


def output_entities(
    db: Database,
    outputs: Relation,
    organisations: Relation,
    crossref: Relation,
    groups: Relation,
    orcid: Relation,
    people: Relation,
    partial_journals: Relation,
    scratch: Path,
) -> Parts:
    numbered = indexed(db, organisations, "organisation")
    known = {"outputs": outputs, "crossref": crossref, "is_given": bool(db.count(crossref))}
    records = db.store(step(db, "crossref_records", **known))
    entries = step(db, "authorships", outputs=outputs, organisations=numbered)

    def parts() -> Iterator[RowsByKind]:
        with set_aside(db, entries, scratch) as authorships:
            yield from credited(db, outputs, authorships, records, numbered, groups)
            listed = of_kind(db, "authors", authorships=authorships)
            yield from _as_queried(db, "author", with_claims(db, listed, outputs, orcid, people))
        for kind, rows in _of_publication(db, outputs, records, partial_journals).items():
            yield from _as_queried(db, kind, rows)

    return chain.from_iterable(map(_completed, parts()))


def _of_publication(
    db: Database, outputs: Relation, records: Relation, partial_journals: Relation
) -> dict[str, Relation]:
    articles = outputs.filter("article_id IS NOT NULL")
    return {
        "journal": of_kind(
            db, "journals", outputs=of_whole_journals(db, outputs, partial_journals)
        ),
        "book": of_kind(db, "books", crossref_records=records),
        "sdg": goals_of(db, outputs).select("*, sdg_id AS entity_id, sdg AS entity_name"),
        "language": of_kind(db, "languages", outputs=outputs),
        "scielo": of_kind(db, "scielo", outputs=outputs, articles=articles),
        "collection": of_kind(db, "collections", outputs=articles),
        "scielo_language": of_kind(db, "languages", outputs=articles),
    }


def _as_queried(db: Database, kind: str, rows: Relation) -> Iterator[RowsByKind]:
    for batch in in_parts(with_entity_numbers(db, kind, rows).select(WITH_OUTPUT_ID)):
        yield [(kind, batch)]


def _completed(found: RowsByKind) -> Iterator[pa.Table]:
    """With the columns that a kind has no use for."""
    for kind, rows in found:
        zeros = np.zeros(len(rows), np.int32)
        yield pa.table(
            repeat(pa.table({"entity_type": [kind]}), zeros)
            | dict.fromkeys(("is_inherited", "is_claimed"), zeros)
            | dict.fromkeys(_ONLY_OF_SOME_KINDS, pa.nulls(len(rows)))
            | dict(zip(rows.column_names, rows.columns, strict=True))
        )
