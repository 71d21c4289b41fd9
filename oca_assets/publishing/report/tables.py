"""The tables that the report reads."""

from oca_assets.schema.articles import ARTICLE_LINKS, COVERAGE, MERGED_DATA
from oca_assets.schema.citation_measures import JOURNAL_INDICATORS
from oca_assets.schema.citations import JOURNAL_CITATION_FLOWS
from oca_assets.schema.entities import (
    OPENALEX_FUNDERS,
    OPENALEX_INSTITUTIONS,
    OPENALEX_PUBLISHERS,
    OPENALEX_SOURCES,
)
from oca_assets.schema.indicators import COHORT_BASELINES, JOURNAL_SCORES, METRICS
from oca_assets.schema.observatory import (
    ENTITY_COLLABORATIONS,
    ENTITY_METRICS,
    ENTITY_SDGS,
    ORGANISATIONS,
    OUTPUTS,
)
from oca_assets.schema.profiles import JOURNAL_PROFILES
from oca_assets.schema.sources import JOURNAL_IDENTITIES, JOURNALS
from oca_assets.storage.results import Results

ENTITY_TABLES = (ENTITY_METRICS, ENTITY_COLLABORATIONS, ORGANISATIONS)
# Never `citation_patterns`, which stays in the home.
CITATION_TABLES = (JOURNAL_INDICATORS, JOURNAL_CITATION_FLOWS)
# They give journals further names, and name journals that have no figures.
NAMING_TABLES = (JOURNAL_IDENTITIES, JOURNALS, ARTICLE_LINKS, OPENALEX_SOURCES)
_WHERE_PRESENT = (
    *(JOURNAL_PROFILES, ENTITY_SDGS, OUTPUTS),
    *(OPENALEX_INSTITUTIONS, OPENALEX_FUNDERS, OPENALEX_PUBLISHERS),
)


def require_tables(results: Results) -> None:
    results.require(JOURNAL_SCORES, METRICS, COVERAGE, MERGED_DATA, optional=[COHORT_BASELINES])
    for tables in (ENTITY_TABLES, CITATION_TABLES):
        results.require(if_current=tables)
    for table in (*NAMING_TABLES, *_WHERE_PRESENT):
        results.add_current(table)
