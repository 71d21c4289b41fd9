"""OpenAlex's lists of the works that it has merged into others."""

from collections.abc import Iterable
from pathlib import Path

from oca_assets.core.database import Database, Relation


def surviving_works(db: Database, cache_files: Iterable[Path], works: Relation) -> Relation:
    """`work_number` and `survivor`, for those of `works` that the scan's lists have merged away."""
    lists = [path for path in cache_files if path.name.startswith("merged-")]
    # Version 0.1.0 kept no survivors.
    if not (lists and "survivor" in (merges := db.parquet(*lists)).columns):
        return db.empty({"work_number": "BIGINT", "survivor": "BIGINT"})
    return db.store(db.query("sources/openalex/survivors.sql", merges=merges, works=works))
