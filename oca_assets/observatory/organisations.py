"""One id for each institution, funder and publisher, whichever source names it."""

from oca_assets.core.database import Database, Relation


def organisations(
    db: Database, live_works: Relation, crossref: Relation, ror: Relation
) -> Relation:
    named = db.store(db.query("observatory/named_by_openalex.sql", live_works=live_works))
    institutions = db.query("observatory/institutions.sql", named=named, ror=ror)
    others = db.query(
        "observatory/funders_and_publishers.sql", named=named, crossref=crossref, ror=ror
    )
    return db.sql("FROM {{ a }} UNION ALL BY NAME FROM {{ b }}", a=institutions, b=others)
