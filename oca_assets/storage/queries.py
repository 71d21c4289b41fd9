"""The SQL that reads stored partitions."""

import glob
from collections.abc import Sequence
from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import Sql, literal, parquet_scan
from oca_assets.schema.columns import Table
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import StoredPartition


def read(db: Database, home: Home, partitions: Sequence[StoredPartition]) -> Relation:
    """A lazy relation over partitions of one table, once their checksums are verified."""
    for stored in partitions:
        home.verified(stored, [stored.file, *stored.row_files])
    return db.connection.sql(select(home, partitions))


def select(home: Home, partitions: Sequence[StoredPartition]) -> Sql:
    first, declared = partitions[0], TABLES_BY_NAME.get(partitions[0].table)
    paths = [home.path / s.file.path for s in sorted(partitions, key=lambda s: s.partition)]
    if declared and declared.is_in_shards:
        return rows_in_shards(declared, [home.path / file.path for file in first.row_files])
    if first.row_files:
        return rows_left(paths[0], [home.path / file.path for file in first.row_files])
    if declared and declared.format == "jsonl":
        return Sql(
            f"FROM read_ndjson({literal([glob.escape(str(path)) for path in paths])},"
            f" columns = {literal(declared.types())}, hive_partitioning = false)"
        )
    return Sql(f"FROM {parquet_scan(paths, same_columns=declared is not None)}")


def rows_in_shards(table: Table, files: Sequence[Path]) -> Sql:
    computed = [f"{c.computed_as} AS {c.name}" for c in table.columns if c.computed_as]
    return Sql(f"SELECT {', '.join([*computed, '*'])} FROM {parquet_scan(files)}")


def rows_left(left_out: Path, row_files: Sequence[Path]) -> Sql:
    """The rows of cache files, less the rejected ones and those that `left_out` lists."""
    return Sql(
        f"SELECT * EXCLUDE (file_id, position, rejection) FROM {parquet_scan(row_files)} AS copies"
        f" ANTI JOIN {parquet_scan([left_out])} AS left_out USING (file_id, position)"
        " WHERE rejection IS NULL"
    )
