"""Work that is too large for the memory, done a share at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from oca_assets.core.database import Database, Relation

_MOST_OF_THE_MEMORY = 0.5
# Each share reads its input again. Past this many, shares grow and spill instead.
MOST_SHARES = 128
_BYTES_A_HASH = 80  # so that a share's copies fit in the memory that is left to Python


def shares_to_fit(size: int, room: float) -> int:
    """How many shares it takes for each to fit in `room`, which has the unit of `size`."""
    return min(1 + int(size / room), MOST_SHARES)


def count_shares(db: Database, size: int) -> int:
    """How many shares work of `size` bytes takes in this database's memory."""
    (limit,) = db.row("SELECT parse_formatted_bytes(current_setting('memory_limit'))")
    return shares_to_fit(size, _MOST_OF_THE_MEMORY * limit)


def in_shares(rows: Relation, key: str, shares: int) -> list[Relation]:
    """Rows with the same `key`, which is SQL, are in the same share, in any relation."""
    if shares == 1:
        return [rows]
    # DuckDB's hash tables go by the same hash, so this takes bits that they do not use.
    return [rows.filter(f"(hash({key}) >> 28) % {shares} = {share}") for share in range(shares)]


def cuts(db: Database, rows: Relation, key: str, shares: int) -> set[int]:
    """Values of a whole number `key` that divide the rows about evenly."""
    if shares == 1:
        return set()
    (found,) = db.row(
        "SELECT quantile_disc({{ key | name }}, {{ at }}) FROM {{ rows }} USING SAMPLE 100000 ROWS",
        rows=rows.select(key),
        key=key,
        at=[share / shares for share in range(1, shares)],
    )
    return set(found or ())


def in_ranges(rows: Relation, key: str, at: set[int]) -> list[Relation]:
    """Shares by ranges of `key`. Reading one skips the parts of a file that lie outside it."""
    shares, rest = [], rows
    for cut in sorted(at):
        shares.append(rest.filter(f"{key} < {cut}"))
        rest = rows.filter(f"{key} >= {cut}")
    return [*shares, rest]


def all_of(db: Database, parts: Iterable[Relation]) -> Relation:
    """The rows of all parts. DuckDB works on them all at once, so store costly ones first."""
    return db.sql(
        "{% for p in parts %}{% if not loop.first %} UNION ALL {% endif %}{{ p }}{% endfor %}",
        parts=list(parts),
    )


@contextmanager
def joins_as_written(db: Database) -> Iterator[None]:
    """Inside, each join holds its right side in memory, and its left side streams past.

    DuckDB would choose by estimates, which know nothing of shares and often hold the wrong side.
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
    found = []
    with db.scope():
        hashes = db.store(rows.select(f"{key_hash} AS key_hash"))
        shares = count_shares(db, db.count(hashes) * _BYTES_A_HASH)
        for some in in_shares(hashes, "key_hash", shares):
            # Sorting takes half the time of grouping. A 0 is added, so that even one 0 repeats.
            ordered = np.append(some.to_arrow_table()["key_hash"].to_numpy(), np.uint64(0))
            ordered.sort()
            found.append(np.unique(ordered[1:][ordered[1:] == ordered[:-1]]))
    suspects = np.concatenate(found)
    if not len(suspects):
        return rows.limit(0)
    listed = db.store_arrow(pa.table({"key_hash": suspects}))
    return rows.filter(f"{key_hash} IN ({listed.sql_query()})")
