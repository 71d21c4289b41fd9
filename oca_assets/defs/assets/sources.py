"""The tables that hold an input's records. Each is empty when its input is not given."""

from collections.abc import Iterator
from dataclasses import replace

from oca_assets.core.database import Database
from oca_assets.core.settings import OBSERVATORY_SOURCES, Settings
from oca_assets.defs.table_asset import TableAsset, table_asset
from oca_assets.linking.deduplicate import deduplicate
from oca_assets.schema.articles import ARTICLE_PREVIEW, SCIELO_ARTICLES
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.articlemeta.records import no_records
from oca_assets.sources.corrections import read_corrections
from oca_assets.sources.inputs import sources_of
from oca_assets.sources.linked.checks import MATCH_RATE_CHECKS
from oca_assets.storage.loaded import Loaded


@table_asset(SCIELO_ARTICLES, code_version="2", preview=ARTICLE_PREVIEW)
def scielo_articles(db: Database, source: Loaded | None, settings: Settings) -> Loaded:
    loaded, corrections = source or no_records(db), read_corrections(settings.corrections)
    return replace(loaded, rows=deduplicate(db, loaded.rows, settings.strategies, corrections))


def records(db: Database, table: Table, source: Loaded | None) -> Loaded:
    return source or Loaded(db.empty(table.types()))


def source_assets(settings: Settings) -> Iterator[tuple[str, TableAsset]]:
    """With its group, the asset of each source that needs no function of its own."""
    for source in filter(lambda source: source.code_version, sources_of(settings)):
        table, is_folder = source.table, source.setting == "openalex"
        group = "observatory_sources" if source.setting in OBSERVATORY_SOURCES else "sources"
        declared = table_asset(
            table,
            code_version=source.code_version,
            warnings={"match_rate": MATCH_RATE_CHECKS[table]} if table in MATCH_RATE_CHECKS else {},
            # A folder is of the same release as the works, and goes out of date with them.
            deps=[OPENALEX_SCAN] if is_folder else [],
        )
        yield "openalex_entities" if is_folder else group, declared(records)
