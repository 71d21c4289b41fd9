"""The observatory's inputs. Each table is empty when its input is not given."""

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.files import Location
from oca_assets.core.settings import Settings
from oca_assets.defs.checks import Written
from oca_assets.defs.materialize import Events, materialize
from oca_assets.defs.options import Options, options
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource
from oca_assets.observatory.checks import check_match_rate
from oca_assets.schema import linked
from oca_assets.schema.checks import Finding
from oca_assets.schema.columns import Table
from oca_assets.sources.funder_registry.dump import REGISTRY_DUMP
from oca_assets.sources.groups import load_groups
from oca_assets.sources.linked.dumps import LinkedDump
from oca_assets.sources.linked.parsed_dump import ParsedDump
from oca_assets.sources.orcid.dump import ORCID_DUMP
from oca_assets.storage.loaded import Loaded

Context = dg.AssetExecutionContext

_GROUP = "observatory_sources"
_MATCH_RATE = (
    "At least half of its identifiers are in the snapshot, or half of the snapshot's in it."
)
_INSTITUTIONS = "unnest(flatten([a.institutions FOR a IN details.authorships])).ror"


def _dump(
    context: Context,
    home: HomeResource,
    table: Table,
    scan: Relation,
    key: str = "doi",
    key_in_scan: str = "doi",
) -> Events:
    def rows(_: Batch) -> Loaded:
        path = getattr(home.settings, table.name)
        if path is None:
            return Loaded(home.db.empty(table.types()))
        location = Location.parse(path, home.settings.s3_anonymous)
        return LinkedDump(table, location, home.cache(table)).load(home.db, home.scratch)

    def match_rate(it: Written) -> Finding:
        theirs, ours = it.rows.select(f"{key} AS key"), scan.select(f"{key_in_scan} AS key")
        return check_match_rate(it.db, theirs, ours)

    yield from materialize(context, home, rows, checks={"match_rate": match_rate})


def _parsed(context: Context, home: HomeResource, table: Table, dump: ParsedDump) -> Events:
    """These do not depend on the scan, so a new snapshot never has them read again."""

    def rows(_: Batch) -> Loaded:
        path = getattr(home.settings, table.name)
        if path is None:
            return Loaded(home.db.empty(table.types()))
        return dump.load(home.db, Location.parse(path, home.settings.s3_anonymous), home.scratch)

    yield from materialize(context, home, rows)


def observatory_source_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    def dump_options(table: Table) -> Options:
        return options(table, settings, _GROUP, warnings={"match_rate": _MATCH_RATE})

    @dg.asset(**dump_options(linked.CROSSREF))
    def crossref(context: Context, home: HomeResource, openalex_scan: Relation) -> Events:
        yield from _dump(context, home, linked.CROSSREF, openalex_scan)

    @dg.asset(**dump_options(linked.UNPAYWALL))
    def unpaywall(context: Context, home: HomeResource, openalex_scan: Relation) -> Events:
        yield from _dump(context, home, linked.UNPAYWALL, openalex_scan)

    @dg.asset(**dump_options(linked.OPENCITATIONS))
    def opencitations(context: Context, home: HomeResource, openalex_scan: Relation) -> Events:
        yield from _dump(context, home, linked.OPENCITATIONS, openalex_scan)

    @dg.asset(**dump_options(linked.CROSSREF_EVENTS))
    def crossref_events(context: Context, home: HomeResource, openalex_scan: Relation) -> Events:
        yield from _dump(context, home, linked.CROSSREF_EVENTS, openalex_scan)

    @dg.asset(**dump_options(linked.ROR))
    def ror(context: Context, home: HomeResource, openalex_scan: Relation) -> Events:
        yield from _dump(context, home, linked.ROR, openalex_scan, "ror", _INSTITUTIONS)

    @dg.asset(**options(linked.ORCID, settings, _GROUP))
    def orcid(context: Context, home: HomeResource) -> Events:
        yield from _parsed(context, home, linked.ORCID, ORCID_DUMP)

    @dg.asset(**options(linked.FUNDER_REGISTRY, settings, _GROUP))
    def funder_registry(context: Context, home: HomeResource) -> Events:
        yield from _parsed(context, home, linked.FUNDER_REGISTRY, REGISTRY_DUMP)

    @dg.asset(**options(linked.INSTITUTION_GROUPS, settings, _GROUP))
    def institution_groups(context: Context, home: HomeResource) -> Events:
        yield from materialize(context, home, lambda _: load_groups(home.db, home.settings.groups))

    return [
        *(crossref, unpaywall, opencitations, crossref_events, ror),
        *(orcid, funder_registry, institution_groups),
    ]
