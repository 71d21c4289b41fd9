"""Intervals of weighted means, against a plain bootstrap and against the binomial distribution."""

import numpy as np
import pytest
from scipy.stats import binom

from oca_assets.core.sql import Sql
from oca_assets.indicators import scoring
from oca_assets.indicators.bootstrap import LARGE, RESAMPLES, intervals, percentiles
from oca_assets.schema.columns import Periods

SIZES = [40, LARGE, LARGE + 1, 1543]


def test_the_ends_are_numpys_percentiles():
    resamples = np.random.default_rng(1).lognormal(size=(30, RESAMPLES)).astype(np.float32)
    expected = np.percentile(resamples, [2.5, 97.5], axis=1).T
    np.testing.assert_allclose(percentiles(resamples), expected, rtol=1e-6)


def of_one(values, weights):
    (bounds,) = intervals(values, weights, np.array([len(values)]))
    return bounds


def scores_and_shares(random, size):
    """As real ones: some scores are 0, most top weights are, and two spans can have the same."""
    scores = random.lognormal(size=size) * (random.random(size) < 0.7)
    is_top = random.random(size) < 0.3
    return np.column_stack([scores, np.zeros(size), is_top, is_top, random.random(size) < 0.2])


@pytest.mark.parametrize("size", SIZES)
def test_intervals_are_those_of_a_plain_bootstrap(size):
    random = np.random.default_rng(size)
    values = np.column_stack([random.lognormal(size=size), random.random(size) < 0.3])
    weights = 1 / random.integers(1, 9, size)
    drawn = random.integers(size, size=(4000, size))
    means = (values[drawn] * weights[drawn, None]).sum(1) / weights[drawn].sum(1)[:, None]
    expected = np.percentile(means, [2.5, 97.5], axis=0).T

    assert (abs(of_one(values, weights) - expected) < 0.1 * np.diff(expected)).all()


@pytest.mark.parametrize("most_authors", [1, 8])
@pytest.mark.parametrize("size", SIZES)
def test_so_are_those_of_repeated_columns_zeros_and_equal_weights(size, most_authors):
    random = np.random.default_rng(size)
    values = scores_and_shares(random, size)
    weights = 1 / random.integers(1, most_authors + 1, size)
    drawn = random.integers(size, size=(4000, size))
    times = np.array([np.bincount(resample, minlength=size) for resample in drawn]) * weights
    expected = np.percentile(times @ values / times.sum(1)[:, None], [2.5, 97.5], axis=0).T

    assert (abs(of_one(values, weights) - expected) <= 0.1 * np.diff(expected)).all()


@pytest.mark.parametrize("size", [12, 200, 2560, 100_000])
def test_a_share_with_equal_weights_has_the_binomial_interval(size):
    tops = [1, size // 10, size // 2, size - 1]
    values = np.column_stack([np.arange(size)[::-1] < count for count in tops]).astype(float)
    expected = np.array([binom.ppf([0.025, 0.975], size, count / size) for count in tops])

    found = of_one(values, np.full(size, 0.25)) * size
    assert (abs(found - expected) <= 1.01 + 0.08 * np.diff(expected)).all()


@pytest.mark.parametrize("size", [5, *SIZES])
def test_an_interval_is_the_same_whatever_is_beside_it(size):
    random = np.random.default_rng(size)
    values = scores_and_shares(random, 2 * size)
    values[0] = 1
    rows, weights = np.arange(size), np.r_[1, 1 / random.integers(1, 9, size - 1)]
    units = [
        (rows, weights),
        # Its weighted top shares are the same as those of the first, and its weights are not.
        (rows, np.where(values[rows, 2] == 1, weights, 1 / 16)),
        (rows, np.ones(size)),
        (rows + size, np.ones(size)),
        (np.arange(2 * size), np.tile(weights, 2)),
        (rows[:3], weights[:3]),
    ]
    all_rows, all_weights = map(np.concatenate, zip(*units, strict=True))
    found = intervals(values[all_rows], all_weights, np.array([len(own) for own, _ in units]), 2)

    for bounds, (own, own_weights) in zip(found, units, strict=True):
        assert (bounds == of_one(values[own], own_weights)).all()


def test_a_unit_too_large_to_resample_gets_the_interval_that_resampling_tends_to(db, monkeypatch):
    rows = db.store(
        db.sql(
            "SELECT n % 2 AS unit, n AS member, (hash(n) % 100) / 50 AS score_all_time,"
            " flag(n % 10 < 2) AS top_10pct_all_time_weight, 1 / (1 + n % 3) AS part"
            " FROM range(20001) AS numbers (n)"
        )
    )
    countings = {"": Sql("1"), "fractional_": Sql("part")}

    def ends():
        found = scoring.score_units(db, rows, ["unit"], Periods(()).spans, countings=countings)
        return np.array(found.order("unit").select("COLUMNS('_(lower|upper)$')").fetchall())

    resampled = ends()
    monkeypatch.setattr(scoring, "MOST_RESAMPLED", 10_000)  # which only the first unit exceeds
    found, widths = ends(), np.repeat(resampled[0, 1::2] - resampled[0, ::2], 2)
    assert (found[1] == resampled[1]).all()
    assert (found[0] != resampled[0]).any()
    assert (abs(found[0] - resampled[0]) < 0.1 * widths).all()
