"""Stability intervals: the percentile bootstrap of weighted means, for very many units at once.

Drawing costs more than adding up, so units share their draws. A unit's draws depend on its number
of rows alone, so its interval is the same in every run, whatever is computed beside it.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

RESAMPLES = 1000
# In a unit with more rows than this, each row is drawn a Poisson number of times. That differs from
# the plain bootstrap only in that a resample's size varies a little around the unit's.
LARGE = 128
_UNITS_AT_ONCE, _ROWS_AT_ONCE = 64, 512
_GRID = 2.0**-24  # on which sums are exact, whichever way a matrix product adds them up


def intervals(values: Floats, weights: Floats, sizes: Indexes, threads: int = 1) -> Floats:
    """For each unit and each column of `values`, the ends of the 95% interval of its mean.

    The rows of one unit follow those of another, and `sizes` says how many each has: at least one.
    A column that has a NaN in a unit gets NaN.
    """
    starts = np.cumsum(sizes) - sizes
    ends = np.stack([f.reduceat(values, starts) for f in (np.minimum, np.maximum)], axis=2)
    # With three rows or fewer, over 2.5% of the resamples draw only the lowest, or the highest.
    varies = (ends[..., 0] < ends[..., 1]) & (sizes > 3)[:, None]
    weights = weights / np.repeat(np.maximum.reduceat(weights, starts), sizes)

    def resample(units: Indexes) -> None:
        """The units have the same draws, and the largest comes first."""
        size, columns = sizes[units], values.shape[1]
        is_summed = np.column_stack([varies[units], np.ones(len(units), bool)])
        sums = np.zeros((np.count_nonzero(is_summed), RESAMPLES))
        drawn = _times_drawn(min(size[0], LARGE + 1)).astype(float)
        for first in range(0, size[0], _ROWS_AT_ONCE):
            own, left = (
                np.arange(first, min(first + _ROWS_AT_ONCE, size[0])),
                size[size > first, None],
            )
            rows = starts[units[: len(left)], None] + np.minimum(own, left - 1)
            # By unit, column and row: the weighted values, and as a last column the weights.
            terms = np.ones((len(left), columns + 1, len(own)))
            terms[:, :-1] = values[rows].transpose(0, 2, 1)
            terms *= _on_grid(weights[rows] * (own < left))[:, None]
            summed = _on_grid(terms[is_summed[: len(left)]])
            # Each stretch of a unit's rows deals the same draws to the resamples in another order.
            order = np.random.default_rng(first).permutation(RESAMPLES) if first else slice(None)
            sums[: len(summed)] += (summed @ drawn[: len(own)])[:, order]
        unit, column = np.nonzero(is_summed)
        is_value = column < columns
        means = sums[is_value] / sums[~is_value][unit[is_value]]
        ends[units[unit[is_value]], column[is_value]] = percentiles(means.astype(np.float32))

    ordered = np.flatnonzero(varies.any(axis=1))
    ordered = ordered[np.argsort(-sizes[ordered], kind="stable")]
    alike = np.split(ordered, np.flatnonzero(np.diff(sizes[ordered].clip(max=LARGE + 1))) + 1)
    batches = (
        units[n : n + _UNITS_AT_ONCE]
        for units in alike
        for n in range(0, len(units), _UNITS_AT_ONCE)
    )
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(resample, batches))
    return ends


def percentiles(resamples: NDArray[np.float32]) -> Floats:
    """The 2.5th and 97.5th of each row, linearly interpolated. Sorting is NumPy's fastest way."""
    indexes = np.array([0.025, 0.975]) * (RESAMPLES - 1)
    below, ordered = indexes.astype(int), np.sort(resamples)
    low, high = ordered[:, below], ordered[:, below + 1]
    ends: Floats = low + (high - low) * (indexes - below)
    return ends


def _on_grid(values: Floats) -> Floats:
    return np.round(values / _GRID) * _GRID


@cache
def _times_drawn(size: int) -> NDArray[np.uint8]:
    """By row and resample."""
    random = np.random.default_rng(size)
    if size > LARGE:
        return random.poisson(size=(_ROWS_AT_ONCE, RESAMPLES)).astype(np.uint8)
    cells = random.integers(size, size=(size, RESAMPLES)) * RESAMPLES + np.arange(RESAMPLES)
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape).astype(np.uint8)
