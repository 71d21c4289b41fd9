"""The bridge from each output to its entities, a share of the outputs at a time.

`bridge_steps/` works out, in numbers alone, which organisations and countries an output has.
`entity_kinds/` has a query for each kind, which gives `output_number`, `publication_year`,
`entity_id`, `entity_name`, and whichever other columns of the bridge apply to it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from oca_assets.core.database import Database, Relation
from oca_assets.core.shares import count_shares, in_shares
from oca_assets.observatory.geography import countries
from oca_assets.observatory.people import with_claims
from oca_assets.schema.observatory import OUTPUT_ENTITIES

_BYTES_AN_AFFILIATION = 400  # while its output's rows are worked out


@dataclass(frozen=True)
class _Share:
    """Some outputs. Their lists of authors are not read again: `affiliations` stands for those."""

    outputs: Relation
    affiliations: Relation
    crossref_records: Relation


def output_entities(
    db: Database,
    outputs: Relation,
    organisations: Relation,
    crossref: Relation,
    groups: Relation,
    orcid: Relation,
    people: Relation,
) -> Iterator[Relation]:
    numbered = db.store(
        organisations.select(
            "*, row_number() OVER ()::INTEGER AS organisation,"
            " entity_number(entity_type, entity_id) AS entity_number"
        )
    )
    authorships = db.store(_step(db, "authorships", outputs=outputs, organisations=numbered))
    affiliations = authorships.filter("organisation IS NOT NULL OR country IS NOT NULL").select(
        "output_number, publication_year, authors_count, person, organisation, country"
    )
    is_given = bool(db.count(crossref))
    records = db.store(
        _step(db, "crossref_records", outputs=outputs, crossref=crossref, is_given=is_given)
    )
    scielo_years = db.store(
        outputs.filter("article_id IS NOT NULL").select("publication_year").distinct()
    )
    geography = countries(db)
    # So that a share has every column, whichever kinds are in it.
    no_rows = db.empty(OUTPUT_ENTITIES.types()).select("* EXCLUDE (output_id)")

    shares = count_shares(db, db.count(affiliations) * _BYTES_AN_AFFILIATION)
    divided = (in_shares(r, "output_number", shares) for r in (outputs, affiliations, records))
    for number, (some, own_affiliations, own_records) in enumerate(zip(*divided, strict=True)):
        with db.scope():
            stored = db.store(own_affiliations) if shares > 1 else own_affiliations
            share = _Share(some, stored, own_records)
            kinds = {
                **_of_organisations(db, share, numbered, groups),
                **_of_places(db, share, numbered, geography),
                **_of_publication(db, share, scielo_years),
            }
            if number == 0:  # they only stream, so they need no shares
                listed = _kind(db, "authors", authorships=authorships)
                kinds["author"] = with_claims(db, listed, outputs, orcid, people)
            yield _step(db, "all_kinds", kinds=kinds, no_rows=no_rows)


def _step(db: Database, name: str, **values: object) -> Relation:
    return db.query(f"observatory/bridge_steps/{name}.sql", **values)


def _kind(db: Database, name: str, **values: object) -> Relation:
    return db.query(f"observatory/entity_kinds/{name}.sql", **values)


def _of_organisations(
    db: Database, share: _Share, organisations: Relation, groups: Relation
) -> dict[str, Relation]:
    of_share = {"outputs": share.outputs, "crossref_records": share.crossref_records}
    named = {
        "institution": _step(db, "weights", rows=share.affiliations, unit="organisation"),
        "funder": _step(db, "funders", organisations=organisations, **of_share),
        "publisher": _step(db, "publishers", organisations=organisations, **of_share),
    }
    credited = {
        kind: _step(db, "inherited", direct=db.store(rows), organisations=organisations, kind=kind)
        for kind, rows in named.items()
    }
    institutions = credited["institution"] = db.store(credited["institution"])
    return {
        kind: _kind(db, "organisations", rows=rows, organisations=organisations, kind=kind)
        for kind, rows in credited.items()
    } | {
        "group": _kind(db, "groups", rows=institutions, organisations=organisations, groups=groups)
    }


def _of_places(
    db: Database, share: _Share, organisations: Relation, geography: Relation
) -> dict[str, Relation]:
    own = _step(db, "author_countries", rows=share.affiliations, organisations=organisations)
    weights = db.store(_step(db, "weights", rows=own, unit="country"))
    return {
        kind: _kind(db, "places", kind=kind, country_weights=weights, countries=geography)
        for kind in ("country", "subregion", "region")
    }


def _of_publication(db: Database, share: _Share, scielo_years: Relation) -> dict[str, Relation]:
    outputs, articles = share.outputs, share.outputs.filter("article_id IS NOT NULL")
    return {
        "journal": _kind(db, "journals", outputs=outputs),
        "book": _kind(db, "books", crossref_records=share.crossref_records),
        "language": _kind(db, "languages", outputs=outputs),
        "scielo": _kind(db, "scielo", outputs=outputs, years=scielo_years),
        "collection": _kind(db, "collections", outputs=articles),
        "scielo_language": _kind(db, "languages", outputs=articles),
    }
