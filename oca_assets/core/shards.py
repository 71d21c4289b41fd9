"""Work that is too large for the memory is split here, and only here, into shards that fit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import Sql

T = TypeVar("T")

# The part of DuckDB's memory that one shard, or one batch of years, may fill.
BUDGET = 0.5
# Each shard reads its input again. Past this many, shards grow and spill instead.
MOST_SHARDS = 128
_ROWS_OF_SMALL_YEARS = 1_000_000
# A hash takes this much while NumPy sorts it, and more when DuckDB's memory is full of them too.
_BYTES_A_HASH, _BYTES_A_STORED_HASH = 32, 80


def budget(db: Database) -> float:
    """In bytes."""
    (memory,) = db.row("SELECT parse_formatted_bytes(current_setting('memory_limit'))")
    return BUDGET * int(memory) / db.one_of


def count_shards(db: Database, size: int) -> int:
    """How many shards it takes for work of `size` bytes to fit in the budget."""
    return min(1 + int(size / budget(db)), MOST_SHARDS)


def in_batches(db: Database, sizes: Mapping[T, int]) -> list[list[T]]:
    """The items in order, as many together as fit in the budget. `sizes` are in bytes."""
    return _packed(sizes, max(budget(db), sum(sizes.values()) / MOST_SHARDS))


def by_years(rows: Relation) -> list[str]:
    """Conditions that divide the rows by year, with small years together. Where each year stands
    alone, its hash tables suit the processor's cache better than those of all years would."""
    sizes = dict(rows.aggregate("publication_year, count(*)").order("1").fetchall())
    spans = _packed(sizes, _ROWS_OF_SMALL_YEARS)
    return [f"publication_year BETWEEN {years[0]} AND {years[-1]}" for years in spans]


def _packed(sizes: Mapping[T, int], room: float) -> list[list[T]]:
    batches: list[list[T]] = []
    filled = 0
    for item, size in sizes.items():
        if not batches or filled + size > room:
            batches.append([])
            filled = 0
        batches[-1].append(item)
        filled += size
    return batches


def bucket_ranges(db: Database, size: int, buckets: int) -> list[range]:
    """For rows that are sorted by a column `bucket`: the buckets of each shard."""
    shards = count_shards(db, size)
    return [range(*ends) for ends in pairwise(buckets * n // shards for n in range(shards + 1))]


def in_buckets(rows: Relation, buckets: range) -> Relation:
    return rows.filter(f"bucket BETWEEN {buckets[0]} AND {buckets[-1]}")


@contextmanager
def set_aside(db: Database, rows: Relation, scratch: Path) -> Iterator[Relation]:
    """As `db.store`, but in a file. A table that spills keeps all of DuckDB's memory full, which
    leaves too little for work in Python beside it."""
    with TemporaryDirectory(dir=scratch) as folder:
        path = Path(folder, "rows.parquet")
        db.write_parquet(rows, path, packs_integers=True)
        yield db.parquet(path)


def in_shards(rows: Relation, key: str, shards: int) -> list[Relation]:
    """Rows with the same `key`, which is SQL, are in the same shard, in any relation."""
    if shards == 1:
        return [rows]
    # DuckDB's hash tables go by the same hash, so this takes bits that they do not use.
    return [rows.filter(f"(hash({key}) >> 28) % {shards} = {shard}") for shard in range(shards)]


def cuts(db: Database, rows: Relation, key: str, bytes_each: int) -> set[int]:
    """The values of a whole number `key` that divide the rows into shards of about one size."""
    if (shards := count_shards(db, db.count(rows) * bytes_each)) == 1:
        return set()
    (found,) = db.row(
        "SELECT quantile_disc({{ key | name }}, {{ at }}) FROM {{ rows }} USING SAMPLE 100000 ROWS",
        rows=rows.select(key),
        key=key,
        at=[shard / shards for shard in range(1, shards)],
    )
    return set(found or ())


def in_ranges(rows: Relation, key: str, at: set[int]) -> list[Relation]:
    """Shards by ranges of `key`. Reading one skips the parts of a file that lie outside it."""
    shards, rest = [], rows
    for cut in sorted(at):
        shards.append(rest.filter(f"{key} < {cut}"))
        rest = rows.filter(f"{key} >= {cut}")
    return [*shards, rest]


def all_of(db: Database, parts: Iterable[Relation], by_name: bool = False) -> Relation:
    """The rows of all parts. DuckDB works on them all at once, so store costly ones first."""
    return db.sql(
        "{% for p in parts %}{% if not loop.first %} {{ union }} {% endif %}{{ p }}{% endfor %}",
        parts=list(parts),
        union=Sql("UNION ALL BY NAME" if by_name else "UNION ALL"),
    )


@contextmanager
def joins_as_written(db: Database) -> Iterator[None]:
    """Inside, each join holds its right side in memory, and its left side streams past.

    DuckDB would choose by estimates, which know nothing of shards and often hold the wrong side.
    """
    (before,) = db.row("SELECT current_setting('disabled_optimizers')")
    names = f"{before},join_order,build_side_probe_side"
    db.execute("SET disabled_optimizers = {{ names }}", names=names)
    try:
        yield
    finally:
        db.execute("SET disabled_optimizers = {{ names }}", names=before)


def maybe_repeated(db: Database, rows: Relation, key: Sequence[str]) -> Relation:
    """A few of `rows`: at least those whose `key` is another's too, or has a null in it."""
    lacking = " OR ".join(f"{column} IS NULL" for column in key)
    key_hash = f"if({lacking}, 0, hash({', '.join(key)}))"
    count, hashes = db.count(rows), rows.select(f"{key_hash} AS key_hash")
    with db.scope():
        divided = [hashes]
        if count_shards(db, count * _BYTES_A_HASH) > 1:
            shards = count_shards(db, count * _BYTES_A_STORED_HASH)
            divided = in_shards(db.store(hashes), "key_hash", shards)
        found = [_repeats(some, db.count(some)) for some in divided]
    suspects = np.concatenate(found)
    if not len(suspects):
        return rows.limit(0)
    listed = db.store_arrow(pa.table({"key_hash": suspects}))
    return rows.filter(f"{key_hash} IN ({listed.sql_query()})")


def _repeats(hashes: Relation, count: int) -> NDArray[np.uint64]:
    """The repeated hashes, and 0, which marks a null key. Sorting is faster than grouping."""
    ordered, filled = np.zeros(1 + count, np.uint64), 1
    for batch in hashes.to_arrow_reader(1 << 20):
        ordered[filled : filled + len(batch)] = batch.column(0).to_numpy()
        filled += len(batch)
    ordered.sort()
    return np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
