"""The bridge from each output to its entities, a share of the outputs at a time.

`entity_kinds/` has a query for each kind. Most give the bridge's rows themselves: `output_number`,
`publication_year`, `entity_id`, `entity_name`, and whichever other columns apply. Those of
organisations and places give numbers, from which `credits.py` works out weights and ancestors.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from oca_assets.core.arrow_rows import ArrowRows, Part, in_batches, repeat
from oca_assets.core.database import Database, Relation
from oca_assets.core.shares import in_shares, shares_to_fit
from oca_assets.observatory.credits import Credits, Wholes
from oca_assets.observatory.geography import countries as all_countries
from oca_assets.observatory.matrices import cells_as_matrix, in_order, placed
from oca_assets.observatory.people import with_claims

_AUTHORSHIPS_AT_ONCE = 2_000_000  # about 300 MB, outside the limit that DuckDB keeps
_WITH_OUTPUT_ID = "*, openalex_url('W', output_number) AS output_id"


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
    authorships = db.store(_step(db, "authorships", outputs=outputs, organisations=numbered))
    is_given = bool(db.count(crossref))
    records = db.store(
        _step(db, "crossref_records", outputs=outputs, crossref=crossref, is_given=is_given)
    )
    listed = _kind(db, "authors", authorships=authorships)
    articles = outputs.filter("article_id IS NOT NULL")
    by_query = {
        "author": with_claims(db, listed, outputs, orcid, people),
        "journal": _kind(db, "journals", outputs=outputs),
        "book": _kind(db, "books", crossref_records=records),
        "language": _kind(db, "languages", outputs=outputs),
        "scielo": _kind(
            db, "scielo", outputs=outputs, years=articles.select("publication_year").distinct()
        ),
        "collection": _kind(db, "collections", outputs=articles),
        "scielo_language": _kind(db, "languages", outputs=articles),
    }

    def parts() -> Iterator[Part]:
        yield from _credited(db, outputs, authorships, records, numbered, groups)
        for kind, rows in by_query.items():
            yield from _as_queried(db, kind, rows)

    return ArrowRows(parts())


def _step(db: Database, name: str, **values: object) -> Relation:
    return db.query(f"observatory/bridge_steps/{name}.sql", **values)


def _kind(db: Database, name: str, **values: object) -> Relation:
    return db.query(f"observatory/entity_kinds/{name}.sql", **values)


def _as_queried(db: Database, kind: str, rows: Relation) -> Iterator[Part]:
    if "entity_number" not in rows.columns:
        rows = _with_numbers(db, kind, rows)
    for batch in in_batches(rows.select(_WITH_OUTPUT_ID)):
        yield partial(_completed, [(kind, batch)])


def _with_numbers(db: Database, kind: str, rows: Relation) -> Relation:
    number = "SELECT *, entity_number({{ kind }}, entity_id) AS entity_number FROM {{ rows }}"
    return db.sql(number, kind=kind, rows=rows)


def _completed(found: Iterable[tuple[str, pa.Table]]) -> Iterator[pa.Table]:
    """With the columns that a kind has no use for."""
    for kind, rows in found:
        zeros = np.zeros(len(rows), np.int32)
        yield pa.table(
            repeat(pa.table({"entity_type": [kind]}), zeros)
            | dict.fromkeys(("is_inherited", "is_claimed"), zeros)
            | dict.fromkeys(("fractional_weight", "orcid", "ror"), pa.nulls(len(rows)))
            | dict(zip(rows.column_names, rows.columns, strict=True))
        )


def _credited(
    db: Database,
    outputs: Relation,
    authorships: Relation,
    crossref_records: Relation,
    organisations: Relation,
    groups: Relation,
) -> Iterator[Part]:
    """The rows of organisations, groups and places."""
    known = {"authorships": authorships, "organisations": organisations}
    countries = placed(db, _step(db, "countries", geography=all_countries(db), **known))
    count = len(organisations)
    names = "entity_number(entity_type, entity_id) AS entity_number, entity_id, entity_name, ror"
    credits_of = partial(
        Credits,
        organisations=organisations.order("organisation").select(names).to_arrow_table(),
        ancestors=cells_as_matrix(_step(db, "ancestry", **known), count, count),
        groups=_wholes(db, "group", _kind(db, "groups", groups=groups, **known), count),
        areas={
            kind: _wholes(
                db, kind, _kind(db, "areas", kind=kind, countries=countries), len(countries)
            )
            for kind in ("country", "subregion", "region")
        },
    )
    first_seats = db.store(
        authorships.filter("may_repeat").aggregate("output_number, person, min(seat) AS first_seat")
    )
    named = {
        kind: db.store(
            _kind(db, f"{kind}s", outputs=outputs, crossref_records=crossref_records, **known)
        )
        for kind in ("funder", "publisher")
    }
    narrow = outputs.select("output_number, publication_year, authors_count")
    shares = shares_to_fit(len(authorships), _AUTHORSHIPS_AT_ONCE)
    for some in in_shares(narrow, "output_number", shares):
        with db.scope():
            own = placed(db, some)
            credits = credits_of(in_order(own, _WITH_OUTPUT_ID).combine_chunks())
            affiliations = db.store(
                _step(db, "affiliations", outputs=own, first_seats=first_seats, **known)
            )
            institutions = affiliations.filter("organisation IS NOT NULL")
            institutions = institutions.select("place, seat, organisation").to_arrow_table()
            yield partial(_completed, credits.institutions(institutions))
            places = _kind(db, "countries", affiliations=affiliations, countries=countries, **known)
            yield partial(_completed, credits.places(places.to_arrow_table()))
            for kind, rows in named.items():
                cells = rows.join(own, "output_number").select("place, organisation")
                yield partial(
                    _completed, credits.named(kind, cells_as_matrix(cells, len(own), count))
                )


def _wholes(db: Database, kind: str, members: Relation, parts: int) -> Wholes:
    """`members` has the place of a `part`, with the id and the name of an entity that it is in."""
    entities = placed(db, members.select("entity_id, entity_name").distinct())
    cells = members.join(entities, "entity_id").select("part, place")
    names = in_order(_with_numbers(db, kind, entities))
    return Wholes(names, cells_as_matrix(cells, parts, len(entities)))
