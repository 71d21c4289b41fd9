"""The citation graph's outputs, links and flows, which exist only when it is switched on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from oca_assets.citations import accounts, checks, flows, graph
from oca_assets.citations.shards import Shards, rows_at_once
from oca_assets.core.database import Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.defs.checks import Written
from oca_assets.defs.io_manager import table_name
from oca_assets.defs.materialize import Events, materialize
from oca_assets.defs.options import options
from oca_assets.defs.origins import own_facts
from oca_assets.defs.resources import HomeResource
from oca_assets.schema import citations as tables
from oca_assets.schema.checks import Finding
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.sources.openalex.scan import has_references
from oca_assets.sources.openalex.scanned_files import ScannedFiles

Context = dg.AssetExecutionContext

GROUP = "citations"


@contextmanager
def shards_for(context: Context, home: HomeResource) -> Iterator[Shards]:
    """Goes around `materialize`. The shards outlive a failed step, for the next attempt."""
    table, folder = TABLES_BY_NAME[table_name(context.assets_def.key)], home.writer.home
    upstream = map(table_name, context.assets_def.dependency_keys)
    origin = sorted((home.origin_of(upstream) | own_facts(table, home.settings)).items())

    def used() -> set[Path]:
        manifest = folder.manifest()
        stored = (*manifest.published, *manifest.pending)
        return {folder.path / f.path for s in stored if s.table == table.name for f in s.files}

    with folder.lock(table.name):  # two runs would remove each other's files
        at_once = rows_at_once(home.settings.memory)
        shards = Shards(home.db, home.cache(table), home.scratch, origin, at_once)
        shards.remove_leftovers(used())
        try:
            yield shards
            shards.may_resume = False
        finally:
            shards.remove_leftovers(used())


def _scanned_files(home: HomeResource, needs_references: bool = False) -> ScannedFiles:
    (scan,) = home.tables.of(OPENALEX_SCAN.name)
    if needs_references and not has_references(scan):
        raise OcaError("Materialize openalex_scan first: it was read without the references")
    left_out, *files = home.writer.home.verified(scan, [scan.file, *scan.row_files])
    return ScannedFiles(left_out, files, home.cache_files(OPENALEX_SCAN))


def _unique_key(it: Written) -> Finding:
    return checks.check_key_by_bucket(it.db, it.table, it.rows, rows_at_once(it.settings.memory))


def graph_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(deps=["openalex_scan"], **options(tables.CITATION_NODES, settings, GROUP))
    def citation_nodes(
        context: Context, home: HomeResource, journal_identities: Relation, article_links: Relation
    ) -> Events:
        with shards_for(context, home) as shards:
            yield from materialize(
                context,
                home,
                lambda _: graph.citation_nodes(
                    shards, _scanned_files(home), journal_identities, article_links, home.settings
                ),
                checks={"unique_key": _unique_key},
            )

    @dg.asset(
        deps=["openalex_scan"],
        **options(
            tables.CITATION_LINKS,
            settings,
            GROUP,
            checks={
                "accounts": "References read = links + dropped, by reason.",
                "recount": "The links hold at least half of the citations in `cited_by_count`.",
            },
        ),
    )
    def citation_links(
        context: Context, home: HomeResource, journal_identities: Relation, citation_nodes: Relation
    ) -> Events:
        def recount(it: Written) -> Finding:
            found = checks.check_recount(it.db, it.rows, citation_nodes, it.stored.accounts.read)
            shards.may_resume = found.passed  # another attempt on these works would fail too
            return found

        with shards_for(context, home) as shards:
            yield from materialize(
                context,
                home,
                lambda _: graph.citation_links(
                    shards,
                    _scanned_files(home, needs_references=True),
                    journal_identities,
                    citation_nodes,
                    home.db.parquet(*home.cache_files(tables.CITATION_NODES)),
                    home.settings,
                ),
                checks={
                    "unique_key": _unique_key,
                    "accounts": lambda it: checks.check_accounts(
                        it.stored.rows, it.stored.accounts
                    ),
                    "recount": recount,
                },
            )

    @dg.asset(**options(tables.CITATION_ACCOUNTS, settings, GROUP))
    def citation_accounts(context: Context, home: HomeResource, citation_links: Relation) -> Events:
        (links,) = home.tables.of(tables.CITATION_LINKS.name)
        yield from materialize(context, home, lambda _: accounts.citation_accounts(home.db, links))

    @dg.asset(
        **options(
            tables.JOURNAL_CITATION_FLOWS,
            settings,
            GROUP,
            checks={"conservation": "Every link between two journals is in one flow."},
        )
    )
    def journal_citation_flows(
        context: Context, home: HomeResource, citation_links: Relation
    ) -> Events:
        with shards_for(context, home) as shards:
            yield from materialize(
                context,
                home,
                lambda _: flows.journal_citation_flows(shards, citation_links),
                checks={
                    "unique_key": _unique_key,
                    "conservation": lambda it: checks.check_flows(it.db, it.rows, citation_links),
                },
            )

    return [citation_nodes, citation_links, citation_accounts, journal_citation_flows]
