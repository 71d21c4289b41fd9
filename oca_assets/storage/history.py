"""The SQL of the views over the saved editions. `previous` is not among them, as it does not
last."""

import json

from oca_assets.core.sql import Sql, identifier, literal, parquet_scan
from oca_assets.schema.columns import Table
from oca_assets.schema.editions import EDITIONS, HISTORIES
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import PREVIOUS, Edition, File, Manifest
from oca_assets.storage.origins import periods_of
from oca_assets.storage.provenance import provenance_of


def history_views(home: Home, manifest: Manifest) -> dict[Table, str]:
    """A table has a history if the home or an edition has it."""
    tables, saved = manifest.tables(), _saved(manifest)
    views = {
        history: _history(home, saved, table, history.types(periods_of(tables.latest_facts())))
        for table, history in HISTORIES.items()
        if tables.of(table.name) or any(edition.history.get(table.name) for edition in saved)
    }
    if not views:
        return {}
    present = provenance_of(tables, home.is_synthetic).id if saved else None
    rows = [
        {
            "edition": edition.name,
            "results_id": edition.provenance.id,
            "release_date": edition.provenance.release_date,
            "saved_at": edition.saved_at,
            "years": edition.years,
            "is_present": edition.provenance.id == present,
        }
        for edition in saved
    ]
    return {EDITIONS: from_json(rows, EDITIONS.types())} | views


def history_files(manifest: Manifest, history: Table) -> list[File]:
    names = [table.name for table, its in HISTORIES.items() if its is history]
    return [f for e in _saved(manifest) for n in names for f in e.history.get(n, {}).values()]


def from_json(rows: object, types: dict[str, str]) -> Sql:
    """A query of rows that it holds itself."""
    given = f"{literal(json.dumps(rows, default=str))}, {literal(json.dumps([types]))}"
    return Sql(f"SELECT unnest(from_json({given}), max_depth := 2)")


def no_rows(types: dict[str, str]) -> Sql:
    columns = (f"NULL::{kind} AS {identifier(name)}" for name, kind in types.items())
    return Sql(f"SELECT {', '.join(columns)} WHERE false")


def _saved(manifest: Manifest) -> list[Edition]:
    return [edition for edition in manifest.editions if edition.name != PREVIOUS]


def _history(home: Home, saved: list[Edition], table: Table, types: dict[str, str]) -> str:
    parts: list[str] = [no_rows(types)]
    for edition in saved:
        if files := edition.history.get(table.name):
            dated = edition.provenance
            parts.append(
                f"SELECT {literal(edition.name)} AS edition, {literal(dated.id)} AS results_id,"
                f" {literal(dated.release_date)}::DATE AS release_date,"
                " COLUMNS(lambda name: name <> 'release_date')"
                f" FROM {parquet_scan(home.path / file.path for file in files.values())}"
            )
    return " UNION ALL BY NAME ".join(parts)
