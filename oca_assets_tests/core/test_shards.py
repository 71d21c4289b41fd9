"""Checking and writing a table a shard at a time."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest

from oca_assets.core.arrow_rows import in_parts, join_files
from oca_assets.core.errors import OcaError, machine_errors
from oca_assets.core.shards import in_batches
from oca_assets.schema import checks
from oca_assets.schema.columns import Column, Table
from oca_assets.storage.home import Home
from oca_assets.storage.partitions import Partition
from oca_assets.storage.writer import Writer


@pytest.mark.parametrize(
    ("extra", "summary"),
    [
        ("('a', 5000)", "(name, n) is unique"),
        ("('a', 7)", "A key is repeated or missing, such as name a, n 7, times 2"),
        ("(NULL, 7)", "A key is repeated or missing, such as name None, n 7, times 1"),
    ],
)
def test_a_large_table_has_its_key_checked_in_shards(db, monkeypatch, extra, summary):
    monkeypatch.setattr("oca_assets.core.shards.BUDGET", 1e-12)
    monkeypatch.setattr("oca_assets.core.shards.MOST_SHARDS", 3)
    rows = db.sql(f"SELECT 'a' AS name, range AS n FROM range(1000) UNION ALL VALUES {extra}")
    table = Table("pairs", "", (), key=("name", "n"))
    assert checks.check_unique_key(db, table, rows).summary == summary


@pytest.fixture
def writer(db):
    return Writer(Home(Path.cwd(), is_synthetic=False), db, Path.cwd())


def test_parts_with_and_without_nulls_or_rows_make_a_file_for_each_year(db, writer):
    rows = db.sql(
        "SELECT range AS n, nullif(n, 0) AS maybe, [n] AS items, 2020 + n % 2 AS publication_year"
        " FROM range(5)"
    )
    some = [rows.filter(f).to_arrow_table() for f in ("n > 1", "n > 9", "n <= 1")]
    types = {"n": "BIGINT", "maybe": "BIGINT", "items": "BIGINT[]", "publication_year": "INTEGER"}
    table = Table("numbers", "", tuple(Column(*each, "") for each in types.items()), key=("n",))
    years = [Partition(str(year)) for year in (2020, 2021, 2022)]
    written = writer.write_years(table, years, iter(some), {})
    assert [(stored.partition, stored.rows) for stored in written] == [
        *zip(years, (3, 2, 0), strict=True)
    ]
    assert [
        db.parquet(writer.home.path / stored.file.path).order("n").fetchall() for stored in written
    ] == [[(n, n or None, [n], 2020 + n % 2) for n in own] for own in ((0, 2, 4), (1, 3), ())]


def test_as_many_items_go_together_as_fit_and_a_large_one_goes_alone(db, budget):
    budget(100)
    sizes = {2018: 40, 2019: 50, 2020: 20, 2021: 300, 2022: 0}
    assert in_batches(db, sizes) == [[2018, 2019], [2020], [2021], [2022]]
    assert in_batches(db, {}) == []


def test_a_query_is_written_to_the_years_that_are_asked_for_with_its_own_columns(db, writer):
    rows = db.sql(
        "SELECT range AS n, 'text ' || n AS \"a.b\", MAP {'k': 'v'} AS pairs,"
        " nullif(2020 + n % 4, 2023)::INTEGER AS publication_year FROM range(130000)"
    )
    years = [Partition("2020"), Partition("2022")]
    written = writer.write_years(Table("numbers", "", (), key=("n",)), years, rows, {})
    for stored, first in zip(written, (0, 2), strict=True):
        assert db.parquet(writer.home.path / stored.file.path).order("n").fetchall() == [
            (n, f"text {n}", {"k": "v"}, 2020 + first) for n in range(first, 130_000, 4)
        ]


def test_joined_files_keep_their_order_and_a_column_that_one_lacks_is_null(db):
    files = [Path(name) for name in ("old.parquet", "none.parquet", "new.parquet")]
    new = db.sql("SELECT 1 AS n, 'b' AS name, 'added' AS later, [{day: 1}] AS items")
    old = db.sql("SELECT 'a' AS name, 2 AS n, [{day: 2}] AS items")
    for rows, path in zip((old, new.limit(0), new), files, strict=True):
        db.write_parquet(rows, path)
    join_files(files, new.to_arrow_table().schema, Path("all.parquet"))
    assert pq.read_table("all.parquet").to_pylist() == [
        {"n": 2, "name": "a", "later": None, "items": [{"day": 2}]},
        {"n": 1, "name": "b", "later": "added", "items": [{"day": 1}]},
    ]


def test_memory_that_runs_out_while_rows_are_taken_gets_the_same_advice(db):
    db.execute("SET memory_limit = '100MB'; SET streaming_buffer_size = '1MB'")
    rows = db.sql("SELECT range(if(range < 1000000, 1, 10000)) FROM range(1002048)")
    parts = in_parts(rows)
    next(parts)
    with pytest.raises(OcaError, match="Raise OCA_MEMORY"), machine_errors():
        list(parts)


def test_wide_rows_come_in_smaller_parts_than_narrow_ones(db):
    def sizes(columns):
        rows = db.sql("FROM range(50000)").select(
            ", ".join(f"range AS c{n}" for n in range(columns))
        )
        return [part.nbytes for part in in_parts(rows)]

    assert len(sizes(2)) == 1
    assert sum(wide := sizes(200)) >= 50_000 * 200 * 8
    assert max(wide) < 35e6
