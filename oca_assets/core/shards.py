"""Work that is too large for the memory, done a shard at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from oca_assets.core.database import DUCKDB_SHARE, Database, Relation
from oca_assets.core.threads import on_threads

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MOST_OF_THE_MEMORY = 0.5
# Each shard reads its input again. Past this many, shards grow and spill instead.
MOST_SHARDS = 128
# For sorting a hash in Python; and with more to spare, for when DuckDB's memory is full of them.
_BYTES_A_HASH, _BYTES_A_STORED_HASH = 32, 80


def shards_to_fit(size: int, room: float) -> int:
    """How many shards it takes for each to fit in `room`, which has the unit of `size`."""
    return min(1 + int(size / room), MOST_SHARDS)


def count_shards(db: Database, size: int) -> int:
    """How many shards work of `size` bytes takes in this database's memory."""
    return shards_to_fit(size, _MOST_OF_THE_MEMORY * _memory(db))


def tasks_at_once(db: Database, size: int) -> int:
    """How many tasks of `size` bytes each can run in the memory that is left to Python."""
    return max(1, min(db.threads, int(_memory(db) * (1 / DUCKDB_SHARE - 1) / size)))


def _memory(db: Database) -> int:
    return int(db.row("SELECT parse_formatted_bytes(current_setting('memory_limit'))")[0])


@contextmanager
def set_aside(db: Database, rows: Relation, size: int, scratch: Path) -> Iterator[Relation]:
    """As `db.store`, but rows of a large `size` go to a file. A table that spills keeps all of
    DuckDB's memory full, which leaves too little for work in Python beside it."""
    if count_shards(db, size) == 1:
        yield db.store(rows)
        return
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


def cuts(db: Database, rows: Relation, key: str, shards: int) -> set[int]:
    """Values of a whole number `key` that divide the rows about evenly."""
    if shards == 1:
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


def all_of(db: Database, parts: Iterable[Relation]) -> Relation:
    """The rows of all parts. DuckDB works on them all at once, so store costly ones first."""
    return db.sql(
        "{% for p in parts %}{% if not loop.first %} UNION ALL {% endif %}{{ p }}{% endfor %}",
        parts=list(parts),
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
    import numpy as np
    import pyarrow as pa

    lacking = " OR ".join(f"{column} IS NULL" for column in key)
    key_hash = f"if({lacking}, 0, hash({', '.join(key)}))"
    count, hashes = db.count(rows), rows.select(f"{key_hash} AS key_hash")
    with db.scope():
        divided = [hashes]
        if count_shards(db, count * _BYTES_A_HASH) > 1:
            shards = count_shards(db, count * _BYTES_A_STORED_HASH)
            divided = in_shards(db.store(hashes), "key_hash", shards)
        found = [_repeats(some, db.count(some), db.threads) for some in divided]
    suspects = np.concatenate(found)
    if not len(suspects):
        return rows.limit(0)
    listed = db.store_arrow(pa.table({"key_hash": suspects}))
    return rows.filter(f"{key_hash} IN ({listed.sql_query()})")


def _repeats(hashes: Relation, count: int, threads: int) -> "NDArray[np.uint64]":
    """The repeated hashes, and 0, which marks a null key. Sorting is faster than grouping."""
    import numpy as np

    ordered, filled = np.zeros(1 + count, np.uint64), 1
    for batch in hashes.to_arrow_reader(1 << 20):
        ordered[filled : filled + len(batch)] = batch.column(0).to_numpy()
        filled += len(batch)
    at = [len(ordered) * n // threads for n in range(1, threads)]
    if at:
        ordered.partition(at)
    on_threads(np.ndarray.sort, np.split(ordered, at), threads)
    return np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
