"""The assets from the inputs to `merged_data`."""

from dataclasses import replace
from functools import cache

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.defs.checks import ROW_COUNT, Written, row_count
from oca_assets.defs.materialize import Events, materialize
from oca_assets.defs.one_pass import in_one_pass
from oca_assets.defs.options import options
from oca_assets.defs.partition_files import Batch, SideBySide
from oca_assets.defs.resources import HomeResource
from oca_assets.linking import changes, checks, merging, review
from oca_assets.linking import journals as identity
from oca_assets.linking.deduplicate import deduplicate
from oca_assets.linking.links import link_articles
from oca_assets.schema import articles as tables
from oca_assets.schema.checks import Finding
from oca_assets.schema.sources import JOURNAL_IDENTITIES, JOURNALS, OPENALEX_SCAN
from oca_assets.sources.articlemeta.records import load_records, no_records, open_articlemeta
from oca_assets.sources.corrections import Corrections, read_corrections
from oca_assets.sources.openalex import countable
from oca_assets.sources.openalex.merged_sources import merged_sources
from oca_assets.sources.workbook import load_workbook
from oca_assets.storage.loaded import Loaded

Context = dg.AssetExecutionContext

_WORK_PREVIEW = ("work_id", "doi", "journal_title", "field", "topic", "citations_total")
_ARTICLE_PREVIEW = ("article_id", "collection", "publication_year", "doi", "title", "journal_title")


def source_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(**options(JOURNALS, settings, "sources"))
    def journals(context: Context, home: HomeResource) -> Events:
        yield from materialize(
            context, home, lambda _: load_workbook(home.db, home.settings.journals)
        )

    @dg.asset(**options(tables.SCIELO_ARTICLES, settings, "sources"))
    def scielo_articles(context: Context, home: HomeResource) -> Events:
        def rows(_: Batch) -> Loaded:
            db, given = home.db, home.settings
            if given.scielo and (version := home.fingerprint("scielo")):
                dump = open_articlemeta(given.scielo, given.s3_anonymous)
                folder = home.cache(tables.SCIELO_ARTICLES)
                loaded = load_records(db, dump, version, folder, home.scratch)
            else:
                loaded = no_records(db)
            corrections = read_corrections(given.corrections)
            return replace(loaded, rows=deduplicate(db, loaded.rows, given.strategies, corrections))

        yield from materialize(
            context,
            home,
            rows,
            preview=_ARTICLE_PREVIEW,
            years_touched=lambda old, new: changes.years_of_changed_articles(home.db, old, new),
        )

    return [journals, scielo_articles]


def link_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(**options(JOURNAL_IDENTITIES, settings, "articles"))
    def journal_identities(context: Context, home: HomeResource, openalex_scan: Relation) -> Events:
        def rows(_: Batch) -> Relation:
            merges = merged_sources(home.db, home.cache_files(OPENALEX_SCAN))
            return identity.journal_identities(home.db, openalex_scan, merges)

        yield from materialize(context, home, rows)

    @dg.asset(
        **options(
            tables.ARTICLE_LINKS,
            settings,
            "articles",
            checks={"conservation": "Every article is there once, and no work belongs to two."},
            warnings={"corrections_apply": "Every correction still matches something."},
        )
    )
    def article_links(
        context: Context,
        home: HomeResource,
        scielo_articles: Relation,
        openalex_scan: Relation,
        journal_identities: Relation,
    ) -> Events:
        @cache
        def corrections() -> Corrections:
            given = read_corrections(home.settings.corrections)
            if not given.rows:
                return given
            return given.following_merges(home.db, home.cache_files(OPENALEX_SCAN))

        yield from materialize(
            context,
            home,
            lambda _: link_articles(
                home.db,
                scielo_articles,
                openalex_scan,
                journal_identities,
                home.settings,
                corrections(),
            ),
            checks={
                "conservation": lambda it: checks.check_links(it.db, it.rows, scielo_articles),
                "corrections_apply": lambda it: checks.check_corrections(
                    it.db, corrections(), it.rows, journal_identities
                ),
            },
            preview=("article_id", "scielo_year", "title", "work_id", "reason", "citations_total"),
            years_touched=lambda old, new: changes.years_of_changed_links(
                home.db, old, new, journal_identities
            ),
        )

    # The workbook's check is here and not on `journals`, which must not wait for the scan.
    @dg.asset(
        **options(
            tables.LINK_REVIEW,
            settings,
            "articles",
            warnings={"workbook_ids": "Every id of the workbook is a journal of the snapshot."},
        )
    )
    def link_review(
        context: Context,
        home: HomeResource,
        article_links: Relation,
        openalex_scan: Relation,
        journal_identities: Relation,
        journals: Relation,
    ) -> Events:
        def workbook_ids(it: Written) -> Finding:
            return checks.check_workbook_ids(it.db, journals, journal_identities)

        def rows(_: Batch) -> Relation:
            live = identity.identified_works(home.db, openalex_scan, journal_identities)
            return review.link_review(home.db, article_links, live, home.settings)

        yield from materialize(context, home, rows, {"workbook_ids": workbook_ids})

    return [journal_identities, article_links, link_review]


def year_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(**options(tables.OPENALEX_WORKS, settings, "articles", warnings=ROW_COUNT))
    def openalex_works(
        context: Context, home: HomeResource, openalex_scan: Relation, journal_identities: Relation
    ) -> Events:
        def rows(batch: Batch) -> Relation:
            live = identity.identified_works(batch.db, batch.of(openalex_scan), journal_identities)
            return countable.openalex_works(batch.db, live, home.settings, home.periods)

        yield from materialize(
            context,
            home,
            SideBySide(in_one_pass(home, rows)),
            {"row_count": row_count},
            _WORK_PREVIEW,
        )

    @dg.asset(**options(tables.JOURNAL_WORKS, settings, "articles"))
    def journal_works(
        context: Context, home: HomeResource, openalex_scan: Relation, journal_identities: Relation
    ) -> Events:
        def rows(batch: Batch) -> Relation:
            live = identity.identified_works(batch.db, batch.of(openalex_scan), journal_identities)
            return countable.journal_works(batch.db, live, home.settings)

        yield from materialize(context, home, SideBySide(in_one_pass(home, rows)))

    @dg.asset(**options(tables.SCIELO_MERGED, settings, "articles", warnings=ROW_COUNT))
    def scielo_merged(context: Context, home: HomeResource, scielo_articles: Relation) -> Events:
        yield from materialize(
            context,
            home,
            lambda batch: batch.of(scielo_articles),
            checks={"row_count": row_count},
            preview=_ARTICLE_PREVIEW,
        )

    @dg.asset(
        **options(
            tables.MERGED_DATA,
            settings,
            "articles",
            checks={
                "conservation": "Every article and work is in one row, with its citations.",
                "coverage": "OpenAlex has enough of the year's SciELO articles.",
            },
            warnings=ROW_COUNT,
        )
    )
    def merged_data(
        context: Context,
        home: HomeResource,
        openalex_works: Relation,
        article_links: Relation,
        journal_identities: Relation,
    ) -> Events:
        yield from materialize(
            context,
            home,
            SideBySide(
                lambda batch: merging.merged_rows(
                    batch.db,
                    openalex_works,
                    article_links,
                    journal_identities,
                    batch.years,
                    home.periods,
                )
            ),
            checks={
                "conservation": lambda it: checks.check_merged(
                    it.db, it.rows, openalex_works, article_links, it.year
                ),
                "coverage": lambda it: checks.check_coverage(
                    it.db, article_links, it.year, it.periods.release_date, it.settings
                ),
                "row_count": row_count,
            },
            preview=(*_WORK_PREVIEW, "is_merged", "scielo_pid_v2"),
        )

    @dg.asset(
        **options(
            tables.UNMATCHED_SCIELO,
            settings,
            "articles",
            checks={"conservation": "The year's SciELO articles are the matched ones plus these."},
        )
    )
    def unmatched_scielo(context: Context, home: HomeResource, article_links: Relation) -> Events:
        yield from materialize(
            context,
            home,
            lambda batch: merging.unmatched_articles(home.db, article_links, batch.years),
            checks={
                "conservation": lambda it: checks.check_unmatched(
                    it.db, it.rows, article_links, it.year
                )
            },
            preview=("work_id", "reason", "doi", "title", "journal_title"),
        )

    @dg.asset(
        **options(
            tables.COVERAGE,
            settings,
            "articles",
            checks={"conservation": "The totals are those of the dump."},
        )
    )
    def coverage(
        context: Context, home: HomeResource, article_links: Relation, scielo_articles: Relation
    ) -> Events:
        yield from materialize(
            context,
            home,
            lambda batch: merging.coverage(home.db, article_links, batch.years),
            checks={
                "conservation": lambda it: checks.check_coverage_totals(
                    it.db, it.rows, scielo_articles, it.year
                )
            },
            preview=("journal_title", "articles_count", "matched_count", "coverage_pct"),
        )

    return [openalex_works, journal_works, scielo_merged, merged_data, unmatched_scielo, coverage]
