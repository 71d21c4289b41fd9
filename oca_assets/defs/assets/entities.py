"""The snapshot's other entities. A table is empty where the snapshot lacks its folder."""

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.defs.materialize import Events, materialize
from oca_assets.defs.options import Options, options
from oca_assets.defs.resources import HomeResource
from oca_assets.schema import entities as tables
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.entities.folder import EntityFolder

Context = dg.AssetExecutionContext

# None reads the works. But each is of their release, and goes out of date with it.
_RELEASE = [OPENALEX_SCAN.name]


def _load(context: Context, home: HomeResource, table: Table) -> Events:
    yield from materialize(
        context,
        home,
        lambda _: EntityFolder(table, home.settings, home.cache(table)).load(home.db, home.scratch),
        preview=("id", "display_name", "updated_date"),
    )


def openalex_entity_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    def declared(table: Table) -> Options:
        return options(table, settings, "openalex_entities")

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_AUTHORS))
    def openalex_authors(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_AUTHORS)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_SOURCES))
    def openalex_sources(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_SOURCES)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_INSTITUTIONS))
    def openalex_institutions(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_INSTITUTIONS)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_PUBLISHERS))
    def openalex_publishers(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_PUBLISHERS)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_FUNDERS))
    def openalex_funders(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_FUNDERS)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_AWARDS))
    def openalex_awards(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_AWARDS)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_TOPICS))
    def openalex_topics(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_TOPICS)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_SUBFIELDS))
    def openalex_subfields(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_SUBFIELDS)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_FIELDS))
    def openalex_fields(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_FIELDS)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_DOMAINS))
    def openalex_domains(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_DOMAINS)

    @dg.asset(deps=_RELEASE, **declared(tables.OPENALEX_KEYWORDS))
    def openalex_keywords(context: Context, home: HomeResource) -> Events:
        yield from _load(context, home, tables.OPENALEX_KEYWORDS)

    return [
        openalex_authors,
        openalex_sources,
        openalex_institutions,
        openalex_publishers,
        openalex_funders,
        openalex_awards,
        openalex_topics,
        openalex_subfields,
        openalex_fields,
        openalex_domains,
        openalex_keywords,
    ]
