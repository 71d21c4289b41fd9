"""The assets from the inputs to `merged_data`, each with its own checks."""

from dataclasses import replace

from oca_assets.core.database import Relation
from oca_assets.core.files import fingerprint, single_file
from oca_assets.defs.recipe import Built, Deferred, Step, recipe
from oca_assets.defs.standard_checks import row_count
from oca_assets.linking import checks, merging, review
from oca_assets.linking import journals as identity
from oca_assets.linking.deduplicate import deduplicate
from oca_assets.linking.links import link_articles
from oca_assets.schema import articles as tables
from oca_assets.schema.checks import Finding
from oca_assets.schema.sources import JOURNAL_IDENTITIES, JOURNALS, OPENALEX_SCAN
from oca_assets.sources.accounting import Loaded
from oca_assets.sources.articlemeta.records import load_records, no_records, open_articlemeta
from oca_assets.sources.corrections import LINK_ACTIONS, RECORD_ACTIONS, read_corrections
from oca_assets.sources.openalex import countable
from oca_assets.sources.openalex.merged_sources import merged_sources
from oca_assets.sources.workbook import load_workbook

_WORK_PREVIEW = ("work_id", "doi", "journal_title", "field", "topic", "citations_total")
_ARTICLE_PREVIEW = ("article_id", "collection", "publication_year", "doi", "title", "journal_title")


@recipe(JOURNALS, "sources")
def journals(step: Step) -> Deferred:
    path = step.settings.journals
    return Deferred(
        {"journals": path and fingerprint([single_file(path)])},
        lambda: load_workbook(step.db, path),
    )


@recipe(JOURNAL_IDENTITIES, "articles", ("source_id", "journal_id", "rule"))
def journal_identities(step: Step, openalex_scan: Relation) -> Relation:
    home = step.warehouse.home
    record = home.record(OPENALEX_SCAN)
    assert record is not None
    merges = merged_sources(step.db, (home.cache(OPENALEX_SCAN) / n for n in record.cache_files))
    return identity.journal_identities(step.db, openalex_scan, merges)


@recipe(tables.SCIELO_ARTICLES, "sources", _ARTICLE_PREVIEW)
def scielo_articles(step: Step) -> Deferred:
    settings, warehouse = step.settings, step.warehouse
    source = open_articlemeta(settings.scielo, settings.s3_anonymous) if settings.scielo else None
    version = source.fingerprint() if source else None
    corrections = read_corrections(settings.corrections)

    def load() -> Loaded:
        if source and version:
            cache = warehouse.home.cache(step.table)
            loaded = load_records(step.db, source, version, cache, warehouse.scratch)
        else:
            loaded = no_records(step.db)
        return replace(
            loaded, rows=deduplicate(step.db, loaded.rows, settings.strategies, corrections)
        )

    facts = {"scielo": version, "record_corrections": corrections.fingerprint(*RECORD_ACTIONS)}
    return Deferred(facts, load)


@recipe(
    tables.ARTICLE_LINKS,
    "articles",
    ("article_id", "scielo_year", "title", "work_id", "reason", "citations_total"),
)
def article_links(
    step: Step, scielo_articles: Relation, openalex_scan: Relation, journal_identities: Relation
) -> Deferred:
    corrections = read_corrections(step.settings.corrections)
    return Deferred(
        {"link_corrections": corrections.fingerprint(*LINK_ACTIONS)},
        lambda: link_articles(
            step.db, scielo_articles, openalex_scan, journal_identities, step.settings, corrections
        ),
    )


@article_links.check("conservation")
def _(step: Step, built: Built, scielo_articles: Relation) -> Finding:
    """Every article is matched or unmatched exactly once, and no work belongs to two."""
    return checks.check_links(step.db, built.rows, scielo_articles)


@article_links.check("corrections_apply", blocking=False)
def _(step: Step, built: Built) -> Finding:
    """Every entry of the corrections file still matches something."""
    return checks.check_corrections(
        step.db, read_corrections(step.settings.corrections), built.rows
    )


@recipe(tables.LINK_REVIEW, "articles")
def link_review(
    step: Step, article_links: Relation, openalex_scan: Relation, journal_identities: Relation
) -> Relation:
    live = identity.identified_works(step.db, openalex_scan, journal_identities)
    return review.link_review(step.db, article_links, live, step.settings)


@recipe(tables.OPENALEX_WORKS, "articles", _WORK_PREVIEW)
def openalex_works(step: Step, openalex_scan: Relation, journal_identities: Relation) -> Relation:
    live = identity.identified_works(step.db, step.in_years(openalex_scan), journal_identities)
    return countable.openalex_works(step.db, live, step.settings, step.periods)


@recipe(tables.SCIELO_MERGED, "articles", _ARTICLE_PREVIEW)
def scielo_merged(step: Step, scielo_articles: Relation) -> Relation:
    return step.in_years(scielo_articles)


@recipe(tables.MERGED_DATA, "articles", (*_WORK_PREVIEW, "is_merged", "scielo_pid_v2"))
def merged_data(step: Step, openalex_works: Relation, article_links: Relation) -> Relation:
    return merging.merged_rows(step.db, openalex_works, article_links, step.years, step.periods)


@merged_data.check("conservation")
def _(step: Step, built: Built, openalex_works: Relation, article_links: Relation) -> Finding:
    """Every article and every work is in exactly one row, and no citation is lost or added."""
    return checks.check_merged(step.db, built.rows, openalex_works, article_links, step.year)


@merged_data.check("coverage")
def _(step: Step, built: Built, article_links: Relation) -> Finding:
    """OpenAlex has enough of the year's SciELO articles with a DOI. Lists the worst journals."""
    release_date = step.periods.release_date
    return checks.check_coverage(step.db, article_links, step.year, release_date, step.settings)


@recipe(tables.UNMATCHED_SCIELO, "articles", ("work_id", "reason", "doi", "title", "journal_title"))
def unmatched_scielo(step: Step, article_links: Relation) -> Relation:
    return merging.unmatched_articles(step.db, article_links, step.years)


@unmatched_scielo.check("conservation")
def _(step: Step, built: Built, article_links: Relation) -> Finding:
    """The year's SciELO articles are the matched ones plus these."""
    return checks.check_unmatched(step.db, built.rows, article_links, step.year)


@recipe(
    tables.COVERAGE,
    "articles",
    ("journal_title", "scielo_collection", "articles_count", "matched_count", "coverage_pct"),
)
def coverage(step: Step, article_links: Relation) -> Relation:
    return merging.coverage(step.db, article_links, step.years)


@coverage.check("conservation")
def _(step: Step, built: Built, scielo_articles: Relation) -> Finding:
    """The totals are those of the dump."""
    return checks.check_coverage_totals(step.db, built.rows, scielo_articles, step.year)


for _recipe in (openalex_works, scielo_merged, merged_data):
    _recipe.check("row_count", blocking=False)(row_count)

RECIPES = (
    *(journals, journal_identities, scielo_articles, article_links, link_review),
    *(openalex_works, scielo_merged, merged_data, unmatched_scielo, coverage),
)
