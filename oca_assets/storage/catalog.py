"""`oca.duckdb`: a view for each table, for analysts and BI tools. Our own code never reads it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import duckdb

from oca_assets.core.atomic import move_into_place
from oca_assets.core.database import Database
from oca_assets.core.errors import InputError
from oca_assets.core.files import digest
from oca_assets.core.sql import identifier, literal
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.schema.tables import TABLES
from oca_assets.storage.home import Home
from oca_assets.storage.partitions import Partition, read_record

CATALOG = "oca.duckdb"
_STAMP = ".catalog-stamp"


def refresh_catalog(db: Database, home: Home, scratch: Path) -> None:
    """Built aside and renamed over, so whoever holds the old one open never blocks a run.

    Views hold absolute paths, so a home that was moved or copied gets a new catalog too.
    """
    tables = {table: files for table in TABLES if (files := home.files(table))}
    stamp = digest([(path, path.stat().st_mtime_ns) for files in tables.values() for path in files])
    stamp_file = home.path / _STAMP
    if (home.path / CATALOG).exists() and stamp_file.exists() and stamp_file.read_text() == stamp:
        return
    views: dict[str, str] = {REJECTED_RECORDS.name: db.empty(REJECTED_RECORDS.types()).sql_query()}
    for table, files in tables.items():
        with suppress(InputError):  # a damaged scan has no view until it is built again
            views[table.name] = home.select(table, files, same_origin=False)
    views["partitions"] = _partitions_view(tables)
    aside = scratch / CATALOG
    # Unbound views cost nothing to make, and a damaged file spoils only its own.
    script = "".join(
        f"CREATE VIEW new_catalog.{identifier(name)} WITH (DEFER_BINDING) AS {query};"
        for name, query in views.items()
    )
    try:
        with db.for_thread().connection as connection:
            connection.execute(f"ATTACH {literal(aside)} AS new_catalog")
            connection.execute(
                f"BEGIN; {script} COMMIT; CHECKPOINT new_catalog; DETACH new_catalog"
            )
    except duckdb.Error as error:  # on a full disk, it can be of several kinds
        db.execute("DETACH DATABASE IF EXISTS new_catalog")
        raise OSError(f"{home.path / CATALOG}: {error}") from None
    stamp_file.unlink(missing_ok=True)
    move_into_place(aside, home.path / CATALOG)
    stamp_file.write_text(stamp)


def _partitions_view(tables: Mapping[Table, list[Path]]) -> str:
    """Where each partition came from, so that an analyst can tell if a view mixes releases."""
    rows = [
        {"asset": table.name, "partition": Partition.parse(path.stem).key, "origin": record.origin}
        for table, files in tables.items()
        for path in files
        if table is not REJECTED_RECORDS and (record := read_record(path))
    ]
    structure = json.dumps([{"asset": "VARCHAR", "partition": "VARCHAR", "origin": "JSON"}])
    return (
        "SELECT asset, partition, (origin->>'release_date')::DATE AS release_date, origin"
        f" FROM (SELECT unnest(from_json({literal(json.dumps(rows))}, {literal(structure)}),"
        " max_depth := 2))"
    )
