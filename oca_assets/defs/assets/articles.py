"""The assets from the inputs to `merged_data`."""

from oca_assets.build.batch import Batch
from oca_assets.build.checks import row_count
from oca_assets.core.database import Database, Relation
from oca_assets.defs.table_asset import table_asset
from oca_assets.linking import checks, merging, review
from oca_assets.linking import journals as identity
from oca_assets.linking.links import link_articles
from oca_assets.schema import articles as tables
from oca_assets.schema.checks import Finding
from oca_assets.schema.sources import JOURNAL_IDENTITIES, OPENALEX_SCAN
from oca_assets.sources.corrections import Corrections, read_corrections
from oca_assets.sources.openalex import countable
from oca_assets.sources.openalex.merged_sources import merged_sources

_WORK_PREVIEW = ("work_id", "doi", "journal_title", "field", "topic", "citations_total")
_ROW_COUNT = {"row_count": row_count}


@table_asset(JOURNAL_IDENTITIES, code_version="2")
def journal_identities(db: Database, batch: Batch, openalex_scan: Relation) -> Relation:
    merges = merged_sources(db, batch.cache_files(OPENALEX_SCAN))
    joined = read_corrections(batch.settings.corrections).same_journals
    return identity.journal_identities(db, openalex_scan, merges, joined)


def _corrections(batch: Batch) -> Corrections:
    given = read_corrections(batch.settings.corrections)
    return given.following_merges(batch.db, batch.cache_files(OPENALEX_SCAN))


def corrections_apply(batch: Batch, rows: Relation, journal_identities: Relation) -> Finding:
    """Every correction still matches something."""
    return checks.check_corrections(batch.db, _corrections(batch), rows, journal_identities)


@table_asset(
    tables.ARTICLE_LINKS,
    code_version="1",
    checks={"conservation": checks.check_links},
    warnings={"corrections_apply": corrections_apply},
    preview=("article_id", "scielo_year", "title", "work_id", "reason", "citations_total"),
)
def article_links(
    batch: Batch, scielo_articles: Relation, openalex_scan: Relation, journal_identities: Relation
) -> Relation:
    works = openalex_scan, journal_identities
    return link_articles(batch.db, scielo_articles, *works, batch.settings, _corrections(batch))


def _suggestions(
    batch: Batch, article_links: Relation, openalex_scan: Relation, journal_identities: Relation
) -> Relation:
    live = identity.identified_works(batch.db, openalex_scan, journal_identities)
    return batch.db.store(review.link_review(batch.db, article_links, live, batch.settings))


def acceptances_apply(batch: Batch) -> Finding:
    """Every `accept` among the corrections still matches a row."""
    corrections = read_corrections(batch.settings.corrections)
    if not corrections.of("accept"):
        return Finding(True, "No row is accepted")
    return checks.check_accepted(batch.db, corrections, batch.call(_suggestions))


# The workbook's check is here and not on `journals`, which must not wait for the scan.
@table_asset(
    tables.LINK_REVIEW,
    code_version="2",
    warnings={"workbook_ids": checks.check_workbook_ids, "corrections_apply": acceptances_apply},
)
def link_review(
    batch: Batch, article_links: Relation, openalex_scan: Relation, journal_identities: Relation
) -> Relation:
    suggested = _suggestions(batch, article_links, openalex_scan, journal_identities)
    seen = review.accepted(batch.db, read_corrections(batch.settings.corrections), suggested)
    return suggested.join(seen, "review_id", "anti")


@table_asset(tables.OPENALEX_WORKS, code_version="1", warnings=_ROW_COUNT, preview=_WORK_PREVIEW)
def openalex_works(batch: Batch, openalex_scan: Relation, journal_identities: Relation) -> Relation:
    live = identity.identified_works(batch.db, openalex_scan, journal_identities)
    works = countable.openalex_works(batch.db, live, batch.settings, batch.periods)
    return batch.in_one_pass(works)


@table_asset(tables.JOURNAL_WORKS, code_version="2")
def journal_works(batch: Batch, openalex_scan: Relation, journal_identities: Relation) -> Relation:
    live = identity.identified_works(batch.db, openalex_scan, journal_identities)
    return batch.in_one_pass(countable.journal_works(batch.db, live, batch.settings))


@table_asset(
    tables.SCIELO_MERGED, code_version="1", warnings=_ROW_COUNT, preview=tables.ARTICLE_PREVIEW
)
def scielo_merged(batch: Batch, scielo_articles: Relation) -> Relation:
    return batch.own_years(scielo_articles)


@table_asset(
    tables.MERGED_DATA,
    code_version="1",
    checks={"conservation": checks.check_merged, "coverage": checks.check_coverage},
    warnings=_ROW_COUNT,
    preview=(*_WORK_PREVIEW, "is_merged", "scielo_pid_v2"),
)
def merged_data(
    batch: Batch, openalex_works: Relation, article_links: Relation, journal_identities: Relation
) -> Relation:
    upstream = openalex_works, article_links, journal_identities
    return merging.merged_rows(batch.db, *upstream, batch.years, batch.periods)


@table_asset(
    tables.UNMATCHED_SCIELO,
    code_version="1",
    checks={"conservation": checks.check_unmatched},
    preview=("work_id", "reason", "doi", "title", "journal_title"),
)
def unmatched_scielo(db: Database, article_links: Relation, years: list[int]) -> Relation:
    return merging.unmatched_articles(db, article_links, years)


@table_asset(
    tables.COVERAGE,
    code_version="1",
    checks={"conservation": checks.check_coverage_totals},
    preview=("journal_title", "articles_count", "matched_count", "coverage_pct"),
)
def coverage(db: Database, article_links: Relation, years: list[int]) -> Relation:
    return merging.coverage(db, article_links, years)
