"""The shards of the citation graph, which has billions of rows.

Each shard is a file in the cache, kept as soon as it is whole, so a killed run goes on from it.
Rows have a `bucket`, and a file is sorted by it. Reading a range of buckets from all the files
therefore skips the rest, and a change of key costs one pass, however many shards there are.
"""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import pyarrow.parquet as pq

from oca_assets.core.database import Database, Relation
from oca_assets.core.files import digest
from oca_assets.core.progress import SECONDS_BETWEEN_LINES, log
from oca_assets.core.shards import MOST_SHARDS, bucket_ranges, budget, in_batches, in_buckets
from oca_assets.schema.citations import BUCKETS
from oca_assets.storage.cache import Cache
from oca_assets.storage.loaded import Loaded

T = TypeVar("T")

_BYTES_A_ROW = 105  # while a link is joined and sorted
# Row groups are what a reader skips, so a file has several for each shard that will read it.
_GROUPS_A_FILE = 2 * MOST_SHARDS
_FEWEST_ROWS_A_GROUP = 2048


def ranges_of(db: Database, rows_count: int) -> list[range]:
    """The buckets of each shard of so many links, or of other rows like them."""
    return bucket_ranges(db, rows_count * _BYTES_A_ROW, BUCKETS)


@dataclass(frozen=True)
class Shard:
    rows: Relation
    # Counted on the way. It is kept in the same file, so that it survives a kill with the rows.
    tally: Mapping[str, int] = field(default_factory=dict)


class Shards:
    """The files of one table. `origin` is all that decides their rows."""

    def __init__(self, db: Database, folder: Path, scratch: Path, origin: object) -> None:
        self.db, self._cache, self._scratch = db, Cache(folder), scratch
        self._stamp = digest(origin, budget(db))

    def batches(self, rows_counts: Mapping[T, int]) -> list[list[T]]:
        return in_batches(self.db, {item: n * _BYTES_A_ROW for item, n in rows_counts.items()})

    def build(
        self, name: str, items: Sequence[T], shard_of: Callable[[T], Shard | Relation]
    ) -> list[Path]:
        """A file for each item, with the rows in their order. None is made twice."""
        keys = [f"{name}-{n + 1:03d}of{len(items):03d}-{self._stamp}" for n in range(len(items))]
        missing = [n for n, key in enumerate(keys) if not self._cache.is_intact(key)]
        task, last_line = name.replace("_", " ").capitalize(), time.monotonic()
        if 0 < len(missing) < len(keys):
            log.info(f"{task}: {len(keys) - len(missing)} of {len(keys)} shards are done already")
        for n in missing:
            with self.db.scope():
                shard = shard_of(items[n])
                self._write(keys[n], shard if isinstance(shard, Shard) else Shard(shard))
            if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
                log.info(f"{task}: shard {n + 1} of {len(keys)}")
                last_line = time.monotonic()
        return [self._cache[key] for key in keys]

    def regroup(
        self, name: str, rows: Relation, rows_of: Callable[[Relation], Relation]
    ) -> Relation:
        """Rows under another key: `rows_of` gets each shard of `rows`, and sets a new `bucket`."""
        files = self.build(
            name,
            ranges_of(self.db, self.db.count(rows)),
            lambda buckets: rows_of(in_buckets(rows, buckets)).order("bucket"),
        )
        return self.db.parquet(*files)

    def as_table(self, files: Sequence[Path], beside: Sequence[Path] = ()) -> Loaded:
        """For a table that `is_in_shards`. Its own file then only lists them."""
        listed = ({"file": f.name, "rows_count": pq.read_metadata(f).num_rows} for f in files)
        return Loaded(
            self.db.from_records(listed, {"file": "VARCHAR", "rows_count": "BIGINT"}),
            cache_files=[file.name for file in (*files, *beside)],
            row_files=[file.name for file in files],
        )

    def remove_leftovers(
        self, removable: Callable[[set[Path]], set[Path]], may_resume: bool
    ) -> None:
        """Of the files that no stored table uses, only those stay that a run may resume from."""
        files = {p for p in self._cache.files() if not (may_resume and self._stamp in p.name)}
        for path in removable(files):
            path.unlink(missing_ok=True)

    def _write(self, key: str, shard: Shard) -> None:
        aside = self._scratch / f"{key}.parquet"
        tally = {name: str(count) for name, count in shard.tally.items()}
        rows_per_group = max(
            int(budget(self.db) / _BYTES_A_ROW / _GROUPS_A_FILE), _FEWEST_ROWS_A_GROUP
        )
        self.db.write_parquet(shard.rows, aside, tally, rows_per_group, packs_integers=True)
        self._cache.add(key, aside)


def tally_of(files: Sequence[Path]) -> Counter[str]:
    total: Counter[str] = Counter()
    for file in files:
        kept = pq.read_metadata(file).metadata or {}
        total.update({name.decode(): int(count) for name, count in kept.items()})
    return total
