"""`oca publish` to a DuckDB file."""

from collections.abc import Collection
from pathlib import Path

from oca_assets.core.progress import log
from oca_assets.publishing.release import release_tables
from oca_assets.publishing.warehouse.local import attached_file
from oca_assets.publishing.warehouse.tables import replace_release
from oca_assets.storage.results import Results

_SUFFIXES = (".duckdb", ".ddb", ".db")


def is_database_file(target: str) -> bool:
    return target.lower().endswith(_SUFFIXES) and "://" not in target


def publish_tables(results: Results, path: Path, names: Collection[str] = ()) -> None:
    tables = release_tables(results, names)
    with attached_file(results.db, path) as database:
        replace_release(results, tables, database, str(path))
    log.info(f"Published {len(tables)} {'table' if len(tables) == 1 else 'tables'} to {path}")
