"""What the Funder Registry adds: funders' countries, kinds, parents and successors."""

from dataclasses import dataclass

from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import all_of, count_shards, in_shards

_BYTES_A_FUNDED_OUTPUT = 600  # for each of its funders, while their countries are gathered


@dataclass(frozen=True)
class Funding:
    """The funded outputs, and how many are domestic to each entity that has its own country."""

    outputs: Relation
    by_home: Relation


def with_registry(
    db: Database,
    organisations: Relation,
    registry: Relation,
    ror: Relation,
    openalex_funders: Relation | None,
) -> tuple[Relation, Relation]:
    """The funders and publishers anew, and the registry's parents as `parents.sql` has others'."""

    if not db.count(registry):
        no_parents = dict.fromkeys(("entity_type", "child", "parent", "parent_name"), "VARCHAR")
        undescribed = "*, NULL::VARCHAR AS funder_doi, NULL::VARCHAR AS funder_kind"
        return organisations.select(undescribed), db.empty(no_parents)

    def step(name: str, **values: object) -> Relation:
        return db.store(db.query(f"observatory/funder_steps/{name}.sql", **values))

    # Successors are followed as ROR's are: to the end, through cycles, and never into a split.
    successors = db.query(
        "observatory/organisation_steps/successors.sql",
        ror=registry.select("funder_doi AS ror, successors"),
    )
    concepts = step("registry", registry=registry, successors=successors)
    linked = (
        openalex_funders.select(
            "id AS entity_id, country_code,"
            " coalesce(funder_doi_url(ids.crossref), funder_doi_url(ids.doi)) AS funder_doi"
        )
        if openalex_funders is not None
        else db.empty(dict.fromkeys(("entity_id", "country_code", "funder_doi"), "VARCHAR"))
    )
    known = {"registry": concepts, "ror": ror, "linked": linked}
    named = step("named", organisations=organisations, **known)
    steps = step("steps", **known)
    matches = step("matches", funders=named, **known)
    members = step("members", funders=named, matches=matches, steps=steps, **known)
    everyone = db.sql(
        "FROM {{ others }} UNION ALL BY NAME FROM {{ funders }}",
        others=organisations.filter("entity_type <> 'funder'"),
        funders=step("funders", members=members, **known),
    )
    return db.store(everyone), step("parents", members=members, steps=steps)


def funding(
    db: Database, output_entities: Relation, keys: Relation, organisations: Relation
) -> Funding | None:
    """None unless the registry has told the kind of a funder, which its list of names does not."""
    if not db.count(organisations.filter("funder_kind IS NOT NULL")):
        return None
    named = db.count(output_entities.filter("entity_type = 'funder' AND is_inherited = 0"))
    shards = in_shards(
        output_entities, "output_number", count_shards(db, named * _BYTES_A_FUNDED_OUTPUT)
    )
    outputs = (
        db.query(
            "observatory/funder_steps/funded_outputs.sql",
            output_entities=b,
            organisations=organisations,
        )
        for b in shards
    )
    funded = all_of(db, map(db.store, outputs))
    by_home = db.query(
        "observatory/funder_steps/by_home.sql",
        organisations=organisations,
        keys=keys,
        output_entities=output_entities,
        outputs=funded,
    )
    return Funding(funded, db.store(by_home))
