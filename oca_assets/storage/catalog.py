"""`oca.duckdb`: a view for each table, for analysts and BI tools. Our own code never reads it.

A view names files that never change. So a catalog that was copied with its home, or held open
through a refresh, gives the rows that it was built for or an error, and never any others.
"""

from pathlib import Path

import duckdb

from oca_assets.core.files import digest
from oca_assets.core.sql import identifier, literal, parquet_scan
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.storage.history import from_json, history_views, no_rows
from oca_assets.storage.home import CATALOG, Home
from oca_assets.storage.manifest import Manifest, StoredPartition, Tables
from oca_assets.storage.origins import combined, outdated_facts
from oca_assets.storage.queries import select

PARTITIONS_VIEW = "partitions"


def views(home: Home, manifest: Manifest) -> dict[str, str]:
    tables = manifest.tables()
    shown = {name: in_view(tables, name) for name in tables.names}
    return {name: select(home, partitions) for name, partitions in shown.items()} | {
        REJECTED_RECORDS.name: _rejects_view(home, tables),
        PARTITIONS_VIEW: _partitions_view(tables, {s.address for t in shown.values() for s in t}),
        **{table.name: query for table, query in history_views(home, manifest).items()},
    }


def in_view(tables: Tables, table: str) -> list[StoredPartition]:
    """A view never mixes origins: it has the partitions that agree with the table's latest."""
    partitions = tables.of(table)
    latest = combined(stored.origin for stored in partitions)
    return [stored for stored in partitions if not outdated_facts(stored.origin, latest)]


def build_catalog(home: Home, manifest: Manifest, scratch: Path) -> Path | None:
    """A new catalog, to be renamed over the old one; None if the old one is right and whole."""
    queries, aside = views(home, manifest), scratch / CATALOG
    stamp = digest(queries)
    if _stamp_of(home.path / CATALOG) == stamp:
        return None
    aside.unlink(missing_ok=True)
    try:
        with duckdb.connect() as connection:
            # In the format that BI tools' and R's clients can open.
            connection.execute(f"ATTACH {literal(aside)} AS new (STORAGE_VERSION 'v1.0.0')")
            are_whole = [_create_view(connection, *view) for view in queries.items()]
            if all(are_whole):
                connection.execute(f"COMMENT ON VIEW new.{PARTITIONS_VIEW} IS {literal(stamp)}")
            connection.execute("CHECKPOINT new; DETACH new")
    except duckdb.Error as error:  # on a full disk, it can be of several kinds
        raise OSError(f"{home.path / CATALOG}: {error}") from None
    return aside


def _create_view(connection: duckdb.DuckDBPyConnection, name: str, query: str) -> bool:
    create = f"CREATE VIEW new.{identifier(name)} AS "
    try:
        connection.execute(create + query)
    except duckdb.Error:  # a file that cannot be read spoils its own view only
        message = f"A file of {name} is missing or damaged; oca run builds it again"
        connection.execute(create + f"SELECT 1 AS error WHERE error({literal(message)})")
        return False
    return True


def _stamp_of(catalog: Path) -> str | None:
    try:
        with duckdb.connect() as connection:
            connection.execute(f"ATTACH {literal(catalog)} AS old (READ_ONLY)")
            found = connection.execute(
                "SELECT comment FROM duckdb_views() WHERE database_name = 'old' AND view_name = ?",
                [PARTITIONS_VIEW],
            ).fetchone()
    except duckdb.Error:  # missing, damaged, or locked by whoever has it open
        return None
    return str(found[0]) if found else None


def _rejects_view(home: Home, tables: Tables) -> str:
    if files := sorted(home.path / s.rejects.path for s in tables.all if s.rejects):
        return f"FROM {parquet_scan(files)}"
    return no_rows(REJECTED_RECORDS.types())


def _partitions_view(tables: Tables, shown: set[tuple[str, str]]) -> str:
    rows = [
        {"asset": s.table, "partition": s.key, "origin": s.origin, "is_in_view": s.address in shown}
        for s in sorted(tables.all, key=lambda stored: stored.address)
    ]
    types = {"asset": "VARCHAR", "partition": "VARCHAR", "origin": "JSON", "is_in_view": "BOOLEAN"}
    return (
        "SELECT asset, partition, (origin->>'release_date')::DATE AS release_date, origin,"
        f" is_in_view FROM ({from_json(rows, types)})"
    )
