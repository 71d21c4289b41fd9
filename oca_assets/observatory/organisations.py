"""One id for each institution, funder and publisher, whichever source names it."""

from oca_assets.core.database import Database, Relation
from oca_assets.observatory.funders import with_registry


def organisations(
    db: Database,
    live_works: Relation,
    crossref: Relation,
    ror: Relation,
    funder_registry: Relation,
    openalex_funders: Relation | None = None,
    openalex_institutions: Relation | None = None,
    openalex_publishers: Relation | None = None,
) -> Relation:
    def stored(name: str, **values: object) -> Relation:
        return db.store(db.query(f"observatory/organisation_steps/{name}.sql", **values))

    named = stored("named_by_openalex", live_works=live_works)
    if openalex_institutions is not None and openalex_publishers is not None:
        records = {"institutions": openalex_institutions, "publishers": openalex_publishers}
        named = stored("with_entity_records", named=named, **records)
    successors = stored("successors", ror=ror)
    ror_ancestors = stored("ror_ancestors", ror=ror, successors=successors)
    common = {"named": named, "ror": ror, "successors": successors, "ror_ancestors": ror_ancestors}
    others = stored("funders_and_publishers", crossref=crossref, **common)
    others, in_registry = with_registry(db, others, funder_registry, ror, openalex_funders)
    parents = stored("parents", organisations=others, **common).union(in_registry)
    return db.sql(
        "FROM {{ institutions }} UNION ALL BY NAME FROM {{ others }}",
        institutions=db.query("observatory/organisation_steps/institutions.sql", **common),
        others=db.query(
            "observatory/organisation_steps/with_ancestors.sql",
            organisations=others,
            parents=parents,
        ),
    )
