"""All tables, in the order of the data's flow."""

from oca_assets.schema import articles, indicators, sources

TABLES = (
    sources.OPENALEX_SCAN,
    articles.SCIELO_ARTICLES,
    sources.JOURNALS,
    sources.REJECTED_RECORDS,
    articles.ARTICLE_LINKS,
    articles.LINK_REVIEW,
    articles.OPENALEX_WORKS,
    articles.SCIELO_MERGED,
    articles.MERGED_DATA,
    articles.UNMATCHED_SCIELO,
    articles.COVERAGE,
    indicators.METRICS,
    indicators.JOURNAL_SCORES,
)
TABLES_BY_NAME = {table.name: table for table in TABLES}
