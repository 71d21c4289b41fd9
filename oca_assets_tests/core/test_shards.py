"""Checking and writing a table a shard at a time."""

from pathlib import Path

import pytest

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


def test_parts_with_and_without_nulls_or_rows_make_a_file_for_each_year(db):
    folder = Path.cwd()
    writer = Writer(Home(folder, is_synthetic=False), db, folder)
    rows = db.sql(
        "SELECT range AS n, nullif(n, 0) AS maybe, [n] AS items, 2020 + n % 2 AS publication_year"
        " FROM range(5)"
    )
    some = [rows.filter(f).to_arrow_table() for f in ("n > 1", "n > 9", "n <= 1")]
    types = {"n": "BIGINT", "maybe": "BIGINT", "items": "BIGINT[]", "publication_year": "INTEGER"}
    table = Table("numbers", "", tuple(Column(*each, "") for each in types.items()), key=("n",))
    years = [Partition(str(year)) for year in (2020, 2021, 2022)]
    written = writer.write_parts(table, years, iter(some), {})
    assert [(stored.partition, stored.rows) for stored in written] == [
        *zip(years, (3, 2, 0), strict=True)
    ]
    assert [db.parquet(folder / stored.file.path).order("n").fetchall() for stored in written] == [
        [(n, n or None, [n], 2020 + n % 2) for n in own] for own in ((0, 2, 4), (1, 3), ())
    ]


def test_as_many_items_go_together_as_fit_and_a_large_one_goes_alone(db, budget):
    budget(100)
    sizes = {2018: 40, 2019: 50, 2020: 20, 2021: 300, 2022: 0}
    assert in_batches(db, sizes) == [[2018, 2019], [2020], [2021], [2022]]
    assert in_batches(db, {}) == []
