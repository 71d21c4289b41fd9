"""Which partitions are built at once."""

from types import SimpleNamespace

import pytest

from oca_assets.build.division import batches_of, pieces_of
from oca_assets.storage.partitions import Partition

GB = 10**9


def pieces(db, works_by_year, levels=(None,), threads=2):
    db.execute("SET threads = {{ n }}", n=threads)
    tables = {"openalex_scan": SimpleNamespace(works_by_year=works_by_year)}
    builder = SimpleNamespace(writer=SimpleNamespace(db=db), tables=tables)
    partitions = [Partition.of(year, level) for year in works_by_year for level in levels]
    (batch,) = batches_of(builder, partitions)
    return [(own[0].level, [p.year for p in own]) for own in pieces_of(builder, batch)]


def test_small_years_stay_together_and_their_levels_go_side_by_side(db, budget):
    budget(GB)
    found = pieces(db, {2020: 1000, 2021: 1000}, ["field", "topic"])
    assert found == [("topic", [2020, 2021]), ("field", [2020, 2021])]


def test_large_years_are_halved_by_their_works(db, budget):
    budget(GB)
    found = pieces(db, {2019: 100_000, 2020: 200_000, 2021: 400_000})
    assert found == [(None, [2019, 2020]), (None, [2021])]


@pytest.mark.parametrize(
    ("works_by_year", "levels", "threads"),
    [
        pytest.param({2020: 1000, 2021: 1000}, [None], 2, id="one small piece"),
        pytest.param({2020: 7_000_000}, ["field", "topic"], 2, id="two would not fit"),
        pytest.param({2020: 1000}, ["field", "topic"], 1, id="one thread"),
    ],
)
def test_a_batch_is_not_always_divided(db, budget, works_by_year, levels, threads):
    budget(GB)
    assert pieces(db, works_by_year, levels, threads) == []
