"""The journals' editorial profiles."""

from oca_assets.build.batch import Batch
from oca_assets.core.database import Database, Relation
from oca_assets.defs.table_asset import table_asset
from oca_assets.indicators import profiles
from oca_assets.schema.articles import SCIELO_ARTICLES
from oca_assets.schema.profiles import ARTICLE_PROFILES, JOURNAL_PROFILES
from oca_assets.sources.articlemeta.records import parsed_records


@table_asset(
    ARTICLE_PROFILES,
    code_version="1",
    preview=("article_id", "journal_title", "languages", "authors_count", "countries"),
)
def article_profiles(batch: Batch, article_links: Relation, scielo_articles: Relation) -> Relation:
    parsed = parsed_records(batch.db, batch.cache_files(SCIELO_ARTICLES))
    return profiles.article_profiles(batch.db, article_links, scielo_articles, parsed, batch.years)


@table_asset(
    JOURNAL_PROFILES,
    code_version="1",
    checks={"conservation": profiles.check_articles},
    preview=("journal_title", "articles_count", "english_pct", "foreign_affiliations_pct"),
)
def journal_profiles(db: Database, article_profiles: Relation) -> Relation:
    return profiles.journal_profiles(db, article_profiles)
