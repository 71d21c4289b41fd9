"""Checking and writing a table a shard at a time."""

from pathlib import Path

import pytest

from oca_assets.core.arrow_rows import ArrowRows
from oca_assets.schema import checks
from oca_assets.schema.columns import Table
from oca_assets.storage.home import Home
from oca_assets.storage.partitions import WHOLE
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
    monkeypatch.setattr(checks, "_KEYS_AT_ONCE", 10)
    monkeypatch.setattr("oca_assets.core.shards._MOST_OF_THE_MEMORY", 1e-12)
    monkeypatch.setattr("oca_assets.core.shards.MOST_SHARDS", 3)
    rows = db.sql(f"SELECT 'a' AS name, range AS n FROM range(1000) UNION ALL VALUES {extra}")
    table = Table("pairs", "", (), key=("name", "n"))
    assert checks.check_unique_key(db, table, rows).summary == summary


def test_parts_with_and_without_nulls_or_rows_make_one_file(db):
    folder = Path.cwd()
    writer = Writer(Home(folder, is_synthetic=False), db, folder)
    rows = db.sql("SELECT range AS n, nullif(n, 0) AS maybe, [n] AS items FROM range(5)")
    some = [rows.filter(f).to_arrow_table() for f in ("n > 1", "n > 9", "n <= 1")]
    types = {"n": "BIGINT", "maybe": "BIGINT", "items": "BIGINT[]"}
    parts = writer.write_parts(ArrowRows([some[:2], some[2:]]), types)
    stored = writer.join_parts(Table("numbers", "", (), key=("n",)), WHOLE, parts, {})
    (file,) = folder.glob("*.parquet")
    assert (stored.rows, stored.file.path) == (5, file.name)
    assert db.parquet(file).order("n").fetchall() == [(n, n or None, [n]) for n in range(5)]
