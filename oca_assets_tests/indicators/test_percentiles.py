"""The ends of an interval, against NumPy's percentiles."""

import numpy as np
import pytest

from oca_assets.indicators.percentiles import RESAMPLES, percentiles

SHAPE = (300, RESAMPLES)


def tail_in_one_run(random, sign):
    rows = random.random(SHAPE)
    for count, row in enumerate(rows):
        start = random.integers(RESAMPLES - 30)
        row[start : start + count % 30] += sign
    return rows


@pytest.mark.parametrize(
    "make",
    [
        lambda random: random.lognormal(size=SHAPE),
        lambda random: random.integers(40, size=SHAPE),
        lambda random: random.random(SHAPE) < 0.025,
        lambda random: np.sort(random.random(SHAPE)),
        lambda random: tail_in_one_run(random, -1),
        lambda random: tail_in_one_run(random, 1),
        lambda random: np.zeros((0, RESAMPLES)),
    ],
)
def test_the_bounds_are_the_percentiles_wherever_the_tails_stand(make):
    resamples = make(np.random.default_rng(1)).astype(np.float32)
    expected = np.percentile(resamples.astype(float), [2.5, 97.5], axis=1).T
    np.testing.assert_allclose(percentiles(resamples), expected, atol=1e-6)
