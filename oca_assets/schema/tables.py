"""All tables, in the order of the data's flow."""

from oca_assets.core.settings import Settings
from oca_assets.schema import articles, citations, indicators, linked, observatory, sources
from oca_assets.schema.citation_measures import MEASURE_TABLES
from oca_assets.schema.columns import Table
from oca_assets.schema.entities import OPENALEX_ENTITY_TABLES
from oca_assets.schema.people import PEOPLE

JOURNAL_TABLES = (
    sources.OPENALEX_SCAN,
    sources.JOURNAL_IDENTITIES,
    articles.SCIELO_ARTICLES,
    sources.JOURNALS,
    sources.REJECTED_RECORDS,
    articles.ARTICLE_LINKS,
    articles.LINK_REVIEW,
    articles.OPENALEX_WORKS,
    articles.JOURNAL_WORKS,
    articles.SCIELO_MERGED,
    articles.MERGED_DATA,
    articles.UNMATCHED_SCIELO,
    articles.COVERAGE,
    indicators.COHORT_BASELINES,
    indicators.PARTIAL_JOURNALS,
    indicators.METRICS,
    indicators.JOURNAL_SCORES,
)
OBSERVATORY_TABLES = (
    linked.CROSSREF,
    linked.UNPAYWALL,
    linked.OPENCITATIONS,
    linked.CROSSREF_EVENTS,
    linked.ROR,
    linked.ORCID,
    linked.FUNDER_REGISTRY,
    linked.INSTITUTION_GROUPS,
    observatory.ORGANISATIONS,
    PEOPLE,
    observatory.OUTPUT_VERSIONS,
    observatory.OUTPUTS,
    observatory.OUTPUT_ENTITIES,
    observatory.ENTITY_KEYS,
    observatory.ENTITY_METRICS,
    observatory.ENTITY_ACCESS,
    observatory.ENTITY_OUTPUT_TYPES,
    observatory.ENTITY_FIELDS,
    observatory.ENTITY_MENTIONS,
    observatory.ENTITY_COLLABORATIONS,
    observatory.TOPIC_LEADERS,
)
CITATION_TABLES = (
    citations.CITATION_NODES,
    citations.CITATION_LINKS,
    citations.CITATION_ACCOUNTS,
    citations.JOURNAL_CITATION_FLOWS,
    *MEASURE_TABLES,
)
TABLES = (*JOURNAL_TABLES, *OPENALEX_ENTITY_TABLES, *OBSERVATORY_TABLES, *CITATION_TABLES)
TABLES_BY_NAME = {table.name: table for table in TABLES}


def tables_of(settings: Settings) -> list[Table]:
    """Those that are assets under these settings."""
    tables = (*JOURNAL_TABLES, *(OBSERVATORY_TABLES if settings.observatory else ()))
    tables += OPENALEX_ENTITY_TABLES if settings.entities else ()
    tables += CITATION_TABLES if settings.citations else ()
    return [table for table in tables if table is not sources.REJECTED_RECORDS]
