"""Finding repeated keys without holding them all."""

import pytest

from oca_assets.schema import checks
from oca_assets.schema.columns import Table


@pytest.mark.parametrize(
    ("extra", "summary"),
    [
        ("('a', 5000)", "(name, n) is unique"),
        ("('a', 7)", "A key is repeated or missing, such as name a, n 7, times 2"),
        ("(NULL, 7)", "A key is repeated or missing, such as name None, n 7, times 1"),
    ],
)
def test_a_large_table_has_its_key_checked_in_shares(db, monkeypatch, extra, summary):
    monkeypatch.setattr(checks, "_KEYS_AT_ONCE", 10)
    monkeypatch.setattr("oca_assets.core.shares._MOST_OF_THE_MEMORY", 1e-12)
    monkeypatch.setattr("oca_assets.core.shares._MOST_SHARES", 3)
    rows = db.sql(f"SELECT 'a' AS name, range AS n FROM range(1000) UNION ALL VALUES {extra}")
    table = Table("pairs", "", (), key=("name", "n"))
    assert checks.check_unique_key(db, table, rows).summary == summary
