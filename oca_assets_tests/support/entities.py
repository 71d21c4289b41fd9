"""OpenAlex's other entities: small folders of them, and their tables without Dagster."""

import tempfile
from pathlib import Path

from oca_assets.core.settings import Settings
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.sources.entities.folder import EntityFolder
from oca_assets.storage.queries import rows_left
from oca_assets_tests.support.inputs import URL, write, write_manifest

PART = "updated_date=2026-03-01/part_0000.gz"


def entity(short_id, **more):
    return {"id": URL + short_id, "display_name": f"Name of {short_id}", "works_count": 1} | more


def write_entities(snapshot, **folders):
    """Beside the works of `write_snapshot`."""
    for name, records in folders.items():
        write(Path(snapshot, "data/jsonl", name, PART), records)
        write_manifest(Path(snapshot, "data/jsonl", name))
    return snapshot


def load_entities(db, snapshot, name, cache=None):
    """The table's rows, and its accounts."""
    table, scratch = TABLES_BY_NAME[f"openalex_{name}"], Path(tempfile.mkdtemp(dir=".")).absolute()
    cache = Path(cache or scratch / "cache").absolute()
    loaded = EntityFolder(table, Settings(openalex=str(snapshot)), cache).load(db, scratch)
    if not loaded.row_files:
        return table.cast(loaded.rows), loaded
    db.write_parquet(loaded.rows, scratch / "dropped.parquet")
    files = [cache / file for file in loaded.row_files]
    return db.connection.sql(rows_left(scratch / "dropped.parquet", files)), loaded
