"""Parts of the pipeline that are timed alone, without start-up."""

import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pyarrow as pa
from zlib_ng import gzip_ng

from oca_assets.core.database import scratch_database
from oca_assets.core.files import single_file
from oca_assets.core.progress import Progress
from oca_assets.core.settings import load_settings
from oca_assets.core.sql import literal
from oca_assets.sources.openalex.layout import SnapshotFile
from oca_assets.sources.openalex.live import dropped_copies
from oca_assets.sources.openalex.reader import convert
from oca_assets.sources.openalex.scan import Scan


def floor(snapshot):
    def inflate(path):
        with gzip_ng.open(path) as file:
            while file.read(1 << 20):
                pass

    with ThreadPoolExecutor(load_settings().threads) as pool:
        list(pool.map(inflate, Path(snapshot).rglob("part_*.gz")))


def scan(snapshot):
    with scratch_database(load_settings()) as (db, scratch):
        Scan(load_settings(), snapshot, scratch / "cache").load(db, scratch)


def choose_live(copies, deleted):
    with scratch_database(load_settings()) as (db, scratch):
        listed = scratch / "deleted.parquet"
        convert(db, SnapshotFile(single_file(Path(deleted)), "deleted"), 9, listed, Progress("", 0))
        files = db.sql("SELECT range AS file_id, range AS file_order FROM range(2)")
        dropped = dropped_copies(db, db.parquet(Path(copies)), files, db.parquet(listed), None)
        print(*(f"{n:,} {why};" for why, n in dropped.aggregate("reason, count(*)").fetchall()))


def load(catalog, target):
    """Every view of a catalog as a table, by DuckDB alone."""
    connection = duckdb.connect(config={"memory_limit": "2.8GB", "preserve_insertion_order": False})
    connection.execute(f"ATTACH {literal(catalog)} AS home (READ_ONLY)")
    connection.execute(f"ATTACH {literal(target)} AS bare (STORAGE_VERSION 'v1.0.0')")
    for (name,) in connection.sql(
        "SELECT view_name FROM duckdb_views WHERE NOT internal"
    ).fetchall():
        connection.execute(f"CREATE TABLE bare.{name} AS FROM home.{name}")
    connection.execute("CHECKPOINT bare")


if __name__ == "__main__":
    pa.array([])  # Arrow's first use imports pandas where that is installed, which is start-up
    started = time.perf_counter()
    steps = {each.__name__: each for each in (floor, scan, choose_live, load)}
    (steps | {"copy": shutil.copytree})[sys.argv[1]](*sys.argv[2:])
    print(time.perf_counter() - started)
