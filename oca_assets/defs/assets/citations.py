"""The citation graph's outputs, links and flows, which exist only when it is switched on."""

from oca_assets.build.batch import Batch
from oca_assets.citations import checks, flows, graph
from oca_assets.citations.shard_files import Shards
from oca_assets.core.database import Relation
from oca_assets.defs.table_asset import table_asset
from oca_assets.schema import citations as tables
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.scanned_files import ScannedFiles
from oca_assets.storage.loaded import Loaded

_KEY = {"unique_key": checks.check_key_by_bucket}


def _scanned(batch: Batch) -> ScannedFiles:
    left_out, *files = batch.row_files(OPENALEX_SCAN)
    return ScannedFiles(left_out, files, batch.cache_files(OPENALEX_SCAN))


@table_asset(
    tables.CITATION_NODES,
    code_version="2",
    deps=[OPENALEX_SCAN],
    joins_as_written=True,
    checks=_KEY,
)
def citation_nodes(
    batch: Batch, shards: Shards, journal_identities: Relation, article_links: Relation
) -> Loaded:
    scan = _scanned(batch)
    return graph.citation_nodes(shards, scan, journal_identities, article_links, batch.settings)


@table_asset(
    tables.CITATION_LINKS,
    code_version="2",
    deps=[OPENALEX_SCAN],
    joins_as_written=True,
    checks={**_KEY, "accounts": checks.check_accounts, "recount": checks.check_recount},
)
def citation_links(
    batch: Batch, shards: Shards, journal_identities: Relation, citation_nodes: Relation
) -> Loaded:
    scan, versions = _scanned(batch), batch.db.parquet(*batch.cache_files(tables.CITATION_NODES))
    return graph.citation_links(
        shards, scan, journal_identities, citation_nodes, versions, batch.settings
    )


@table_asset(tables.CITATION_ACCOUNTS, code_version="1", deps=[tables.CITATION_LINKS])
def citation_accounts(batch: Batch) -> Relation:
    links = batch.stored_as(tables.CITATION_LINKS)
    counts, read = {"link": links.rows} | links.accounts.filtered, links.accounts.read
    rows = (
        {"outcome": k, "references_count": n, "references_read": read} for k, n in counts.items()
    )
    return batch.db.from_records(rows, tables.CITATION_ACCOUNTS.types())


@table_asset(
    tables.JOURNAL_CITATION_FLOWS,
    code_version="1",
    checks={**_KEY, "conservation": checks.check_flows},
)
def journal_citation_flows(shards: Shards, citation_links: Relation) -> Relation:
    return flows.journal_citation_flows(shards, citation_links)
