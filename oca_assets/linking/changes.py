"""The years that a change of the articles or of their links touches."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import Sql

# A link also takes each of its works out of that work's own year.
_YEARS_OF_A_LINK = Sql(
    "[scielo_year, publication_year, combined.publication_year]"
    " || [work.publication_year FOR work IN works]"
)


def years_of_changed_articles(db: Database, before: Relation, after: Relation) -> list[int]:
    return _years(db, before, after, Sql("[publication_year]"))


def years_of_changed_links(
    db: Database, before: Relation, after: Relation, identities: Relation
) -> list[int] | None:
    """None if a journal's ISSNs changed, since its rows of every year carry them."""
    facts = [
        db.query("linking/journal_facts.sql", identities=identities, links=links)
        for links in (before, after)
    ]
    if _years(db, facts[0], facts[1], Sql("[0]")):
        return None
    return _years(db, before, after, _YEARS_OF_A_LINK)


def _years(db: Database, before: Relation, after: Relation, years: Sql) -> list[int]:
    changed = db.query("linking/changed_years.sql", before=before, after=after, years=years)
    return [year for (year,) in changed.fetchall()]
