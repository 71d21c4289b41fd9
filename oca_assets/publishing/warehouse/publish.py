"""`oca publish` to MotherDuck or to a DuckDB file. The two differ only in how they are attached."""

from collections.abc import Collection
from pathlib import Path

from oca_assets.core.progress import log
from oca_assets.publishing.release import release_tables
from oca_assets.publishing.warehouse.local import attached_file
from oca_assets.publishing.warehouse.motherduck import MotherDuck
from oca_assets.publishing.warehouse.tables import replace_release
from oca_assets.storage.results import Results

Target = MotherDuck | Path


def warehouse_named(typed: str | None) -> Target | None:
    """None for anything else, such as a search server's URL."""
    typed = (typed or "").strip()
    if typed.lower().startswith(("md:", "motherduck:")):
        return MotherDuck.parse(typed)
    if typed.lower().endswith(".duckdb") and "://" not in typed:
        return Path(typed).expanduser()
    return None


def publish_tables(results: Results, target: Target, names: Collection[str] = ()) -> None:
    tables, db = release_tables(results, names), results.db
    with attached_file(db, target) if isinstance(target, Path) else target.attached(db) as database:
        replace_release(results, tables, database, str(target))
    log.info(f"Published {len(tables)} {'table' if len(tables) == 1 else 'tables'} to {target}")
