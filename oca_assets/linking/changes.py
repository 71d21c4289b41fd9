"""The years that a change of the articles, their links or the outputs' versions touches."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import Sql

# A link also takes each of its works out of that work's own year.
_YEARS_OF_A_LINK = Sql(
    "[scielo_year, publication_year, combined.publication_year]"
    " || [work.publication_year FOR work IN works]"
)


def years_of_changed_articles(db: Database, before: Relation, after: Relation) -> list[int]:
    return _years(db, _changed(db, before, after, Sql("[publication_year]")))


def years_of_changed_links(
    db: Database, before: Relation, after: Relation, identities: Relation
) -> list[int] | None:
    """None if a journal's ISSNs changed, since its rows of every year carry them."""
    old, new = (
        db.query("linking/journal_facts.sql", identities=identities, links=links)
        for links in (before, after)
    )
    if db.count(_changed(db, old, new, Sql("journal_id"))):
        return None
    return _years(db, _changed(db, before, after, _YEARS_OF_A_LINK))


def years_of_changed_versions(
    db: Database, before: Relation, after: Relation, live_works: Relation
) -> list[int]:
    """Also those of other works with their DOIs, since a DOI's counts go to only one of them."""
    old, new = (rows.select("* EXCLUDE (details)") for rows in (before, after))
    changed = db.store(_changed(db, old, new, Sql("{year: output_year, doi: doi}")))
    years = db.sql(
        """
        SELECT [value.year] AS value FROM {{ changed }}
        UNION ALL
        SELECT [year] FROM (
            SELECT doi, publication_year AS year FROM {{ live_works }}
            UNION ALL SELECT doi, output_year FROM {{ versions }}
        )
        SEMI JOIN (SELECT value.doi FROM {{ changed }}) USING (doi)
        """,
        changed=changed,
        live_works=live_works,
        versions=new,
    )
    return _years(db, years)


def _changed(db: Database, before: Relation, after: Relation, value: Sql) -> Relation:
    return db.query("linking/changed_rows.sql", before=before, after=after, value=value)


def _years(db: Database, lists: Relation) -> list[int]:
    years = db.sql("SELECT DISTINCT unnest(value) FROM {{ lists }}", lists=lists).fetchall()
    return sorted(year for (year,) in years if year is not None)
