"""One id for each institution, funder and publisher, whichever source names it."""

from oca_assets.core.database import Database, Relation


def organisations(
    db: Database, live_works: Relation, crossref: Relation, ror: Relation
) -> Relation:
    named = db.store(db.query("observatory/named_by_openalex.sql", live_works=live_works))
    successors = db.store(db.query("observatory/successors.sql", ror=ror))
    common = {"named": named, "ror": ror, "successors": successors}
    institutions = db.query("observatory/institutions.sql", **common)
    others = db.query("observatory/funders_and_publishers.sql", crossref=crossref, **common)
    return db.sql("FROM {{ a }} UNION ALL BY NAME FROM {{ b }}", a=institutions, b=others)
