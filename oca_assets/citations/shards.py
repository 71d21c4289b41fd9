"""Work on billions of rows, a shard at a time.

Each shard is a file in the cache, kept as soon as it is whole, so a killed run goes on from it.
Rows have a `bucket`, and a file is sorted by it. Reading a range of buckets from all the files
therefore skips the rest, and a change of key costs one pass, however many shards there are.
"""

import time
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import pyarrow.parquet as pq

from oca_assets.core.database import Database, Relation
from oca_assets.core.files import digest
from oca_assets.core.progress import SECONDS_BETWEEN_LINES, log
from oca_assets.core.shards import MOST_SHARDS, shards_to_fit
from oca_assets.schema.citations import BUCKETS
from oca_assets.storage.cache import Cache
from oca_assets.storage.loaded import Loaded

T = TypeVar("T")

# What a link takes while it is joined and sorted, with room to spare.
_BYTES_A_ROW = 300
# Row groups are what a reader skips, so a file has several for each shard that will read it.
_GROUPS_A_FILE = 2 * MOST_SHARDS
_FEWEST_ROWS_A_GROUP = 2048


def rows_at_once(memory: int) -> int:
    return memory // _BYTES_A_ROW


def bucket_ranges(rows_count: int, at_once: int) -> list[range]:
    """Ranges that cover the buckets, and hold about `at_once` rows each."""
    shards = shards_to_fit(rows_count, at_once)
    return [range(*ends) for ends in pairwise(BUCKETS * n // shards for n in range(shards + 1))]


def in_buckets(rows: Relation, buckets: range) -> Relation:
    return rows.filter(f"bucket BETWEEN {buckets[0]} AND {buckets[-1]}")


@dataclass(frozen=True)
class Shard:
    rows: Relation
    # Counted on the way. It is kept in the same file, so that it survives a kill with the rows.
    tally: Mapping[str, int] = field(default_factory=dict)


class Shards:
    """The files of one table. `origin` is all that decides their rows."""

    def __init__(
        self, db: Database, folder: Path, scratch: Path, origin: object, at_once: int
    ) -> None:
        self.db, self.at_once = db, at_once
        self._cache, self._scratch = Cache(folder), scratch
        self.may_resume = True
        self._stamp = digest(origin, at_once)

    def ranges(self, rows_count: int) -> list[range]:
        return bucket_ranges(rows_count, self.at_once)

    def batches(self, sizes: Mapping[T, int]) -> list[list[T]]:
        """The items in order, grouped so that each group's sizes add up to about a shard."""
        total = sum(sizes.values())
        shards = len(self.ranges(total))
        batches: dict[int, list[T]] = {}
        before = 0
        for item, size in sizes.items():
            batches.setdefault((before + size // 2) * shards // (total + 1), []).append(item)
            before += size
        return list(batches.values())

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
            self.ranges(self.db.count(rows)),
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

    def remove_leftovers(self, used: Collection[Path]) -> None:
        """Of the files that no stored table uses, only those stay that a run may resume from."""
        for path in self._cache.files():
            if path not in used and not (self.may_resume and self._stamp in path.name):
                path.unlink(missing_ok=True)

    def _write(self, key: str, shard: Shard) -> None:
        aside = self._scratch / f"{key}.parquet"
        tally = {name: str(count) for name, count in shard.tally.items()}
        rows_per_group = max(self.at_once // _GROUPS_A_FILE, _FEWEST_ROWS_A_GROUP)
        self.db.write_parquet(shard.rows, aside, tally, rows_per_group, packs_integers=True)
        self._cache.add(key, aside)


def tally_of(files: Sequence[Path]) -> Counter[str]:
    total: Counter[str] = Counter()
    for file in files:
        kept = pq.read_metadata(file).metadata or {}
        total.update({name.decode(): int(count) for name, count in kept.items()})
    return total
