"""The rows of organisations, groups and areas, a shard of the outputs at a time.

The queries here say, in numbers, what each output names. `credits.py` says what it counts for.
"""

from collections.abc import Iterator
from functools import partial

from oca_assets.core.database import Database, Relation
from oca_assets.core.matrices import cells_as_matrix, in_order, indexed
from oca_assets.core.shards import count_shards, in_shards
from oca_assets.observatory.credits import Credits, RowsByKind, Wholes
from oca_assets.observatory.entity_queries import (
    WITH_OUTPUT_ID,
    of_kind,
    step,
    with_entity_numbers,
)
from oca_assets.observatory.geography import countries as geography

_BYTES_AN_AUTHORSHIP = 600  # a quarter of it outside the limit that DuckDB keeps
_AS_ENTITY = "entity_number(entity_type, entity_id) AS entity_number, entity_id, entity_name, ror"


def credited(
    db: Database,
    outputs: Relation,
    authorships: Relation,
    crossref_records: Relation,
    organisations: Relation,
    groups: Relation,
) -> Iterator[RowsByKind]:
    """`organisations` are numbered from 0, in `organisation`."""
    known = {"authorships": authorships, "organisations": organisations}
    countries = indexed(db, step(db, "countries", geography=geography(db), **known))
    credits_of = _credits(db, organisations, groups, countries)
    first_positions = db.store(
        authorships.filter("may_repeat").aggregate(
            "output_number, person, min(position) AS first_position,"
            " bool_or(is_paying) AS is_ever_paying"
        )
    )
    records = {"outputs": outputs, "crossref_records": crossref_records}
    named = {
        "funder": db.store(of_kind(db, "funders", **records, **known)),
        "publisher": db.store(of_kind(db, "publishers", **records, **known)),
    }
    paying = authorships.filter("is_paying").aggregate(
        "output_number, count(DISTINCT person) AS paying_count"
    )
    narrow = outputs.join(db.store(paying), "output_number", "left").select(
        "output_number, publication_year, authors_count, coalesce(paying_count, 0) AS paying_count"
    )
    shards = count_shards(db, len(authorships) * _BYTES_AN_AUTHORSHIP)
    for some in in_shards(narrow, "output_number", shards):
        with db.scope():
            own = indexed(db, some)
            credits = credits_of(in_order(own, WITH_OUTPUT_ID).combine_chunks())
            listed = db.store(
                step(db, "affiliations", outputs=own, first_positions=first_positions, **known)
            )
            institutions = of_kind(db, "institutions", affiliations=listed)
            yield credits.institutions(institutions.to_arrow_table())
            areas = of_kind(db, "countries", affiliations=listed, countries=countries, **known)
            yield credits.countries(areas.to_arrow_table())
            for kind, rows in named.items():
                cells = rows.join(own, "output_number").select("index, organisation")
                yield credits.named(kind, cells_as_matrix(cells, len(own), len(organisations)))


def _credits(
    db: Database, organisations: Relation, groups: Relation, countries: Relation
) -> partial[Credits]:
    """With all that is the same for every shard."""
    count = len(organisations)
    members = of_kind(db, "groups", groups=groups, organisations=organisations)
    areas = {
        kind: of_kind(db, "areas", kind=kind, countries=countries)
        for kind in ("country", "subregion", "region")
    }
    return partial(
        Credits,
        organisations=organisations.order("organisation").select(_AS_ENTITY).to_arrow_table(),
        ancestors=cells_as_matrix(step(db, "ancestry", organisations=organisations), count, count),
        groups=_wholes(db, "group", members, count),
        areas={kind: _wholes(db, kind, rows, len(countries)) for kind, rows in areas.items()},
    )


def _wholes(db: Database, kind: str, members: Relation, parts: int) -> Wholes:
    """`members` has the index of a `part`, with the id and the name of an entity that it is in."""
    entities = indexed(db, members.select("entity_id, entity_name").distinct())
    cells = members.join(entities, "entity_id").select("part, index")
    names = in_order(with_entity_numbers(db, kind, entities))
    return Wholes(names, cells_as_matrix(cells, parts, len(entities)))
