"""Editorial profiles: what a journal's own records say of its articles."""

from collections.abc import Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import all_of, count_shards, in_shards
from oca_assets.core.sql import Sql, literal
from oca_assets.schema.checks import Finding
from oca_assets.schema.common import COUNT
from oca_assets.schema.profiles import ARTICLE_PROFILES, JOURNAL_PROFILES
from oca_assets.sources.countries import country_code, country_names

_BYTES_AN_ARTICLE = 3000  # in the lists that its values are chosen from, which DuckDB cannot spill


def article_profiles(
    db: Database, links: Relation, articles: Relation, parsed: Relation, years: Sequence[int]
) -> Relation:
    """`articles` are those of `scielo_articles`, and `parsed` are their records."""
    own = links.filter(f"scielo_year IN {literal(years)}")
    if not (count := db.count(own)):
        return db.empty(ARTICLE_PROFILES.types())
    db.define(country_code)
    countries = db.query(
        "indicators/journal_countries.sql", links=links, codes=list(country_names())
    )
    given = {"articles": articles, "parsed": parsed, "countries": db.store(countries)}
    shards = in_shards(own, "article_id", count_shards(db, count * _BYTES_AN_ARTICLE))
    each = (db.query("indicators/article_profiles.sql", links=some, **given) for some in shards)
    return all_of(db, map(db.store, each))


def journal_profiles(db: Database, articles: Relation, by_year: bool = True) -> Relation:
    """`articles` are rows of `article_profiles`. Unless `by_year`, all their years are pooled."""
    return db.query(
        "indicators/journal_profiles.sql",
        articles=articles,
        unit=Sql("journal_key, publication_year" if by_year else "journal_key"),
        counts=[column.name for column in JOURNAL_PROFILES.columns if column.type == COUNT],
    )


def check_articles(db: Database, rows: Relation, scielo_articles: Relation, year: int) -> Finding:
    """The profiles hold each of the year's research articles once."""
    (found,) = db.row("SELECT coalesce(sum(articles_count), 0) FROM {{ rows }}", rows=rows)
    expected = db.count(
        scielo_articles.filter(f"publication_year = {year} AND non_research_type IS NULL")
    )
    return Finding(found == expected, f"{found:,} research articles; the dump has {expected:,}")
