"""Stability intervals of weighted means, for very many units at once.

Drawing costs more than adding up, so units share their draws. A unit's draws still depend on its
number of rows alone, and its interval is the same whatever is computed beside it.

A small unit is resampled as in `bootstrap.py`. In a large one each row is drawn a Poisson number of
times, which differs only in that a resample's size varies a little around the unit's.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oca_assets.indicators.bootstrap import DRAWS_AT_ONCE, Floats, on_grid, times_drawn
from oca_assets.indicators.percentiles import RESAMPLES, percentiles

Places = NDArray[np.intp]

LARGE = 512  # rows, of which the draws are made at once
_UNITS_AT_ONCE = 64
# The Poisson count, with a mean of 1, that each 16-bit number stands for.
_POISSON = np.searchsorted(
    np.cumsum([math.exp(-1) / math.factorial(k) for k in range(12)]),
    (np.arange(1 << 16) + 0.5) / (1 << 16),
).astype(np.uint8)


@dataclass(frozen=True)
class Samples:
    """`rows` lists the rows of one unit after another, and `sizes` says how many each has."""

    values: Floats  # by row and column
    rows: Places
    weights: Floats  # of `rows`, above 0
    sizes: Places


def weighted_intervals(samples: Samples) -> Floats:
    """For each unit and column, the lower and the upper bound; NaN for a unit without rows."""
    sizes = samples.sizes
    starts = np.cumsum(sizes) - sizes
    bounds = np.full((len(sizes), samples.values.shape[1], 2), np.nan)
    by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    heaviest = np.ones(len(sizes))
    heaviest[sizes > 0] = np.maximum.reduceat(samples.weights, starts[sizes > 0])

    def terms(units: Places, first: int, last: int) -> Floats:
        """By unit and row: the weighted values, and then the weights. Zeros pad a short unit."""
        places = np.arange(first, last)
        own = starts[units, None] + np.minimum(places, sizes[units, None] - 1)
        weights = samples.weights[own] * (places < sizes[units, None]) / heaviest[units, None]
        weights = on_grid(weights)[:, None]
        values = samples.values.take(samples.rows[own], axis=0).transpose(0, 2, 1)
        return np.concatenate([on_grid(values * weights), weights], axis=1)

    def resample_small(units: Places) -> None:
        size = sizes[units[0]]
        drawn = _times_drawn(size)
        for some in _batches(units):
            bounds[some] = _of_small(terms(some, 0, size), drawn)

    def resample_large(units: Places) -> None:
        sums = np.zeros((len(units), samples.values.shape[1] + 1, RESAMPLES))
        for first in range(0, sizes[units[0]], LARGE):
            bits = np.random.default_rng([LARGE, first]).bytes(2 * LARGE * RESAMPLES)
            drawn = _POISSON.take(np.frombuffer(bits, "<u2")).reshape(LARGE, -1).astype(float)
            some = units[sizes[units] > first]
            part = terms(some, first, first + LARGE).reshape(-1, LARGE) @ drawn
            sums[: len(some)] += part.reshape(len(some), -1, RESAMPLES)
        means = (sums[:, :-1] / sums[:, -1:]).astype(np.float32)
        bounds[units] = percentiles(means.reshape(-1, RESAMPLES)).reshape(len(units), -1, 2)

    large, small = by_size[sizes[by_size] > LARGE], by_size[sizes[by_size] <= LARGE]
    alike = np.split(small, np.flatnonzero(np.diff(sizes[small])) + 1) if len(small) else []
    for units in _batches(large):
        resample_large(units)
    for units in alike:
        resample_small(units)
    return bounds


def _times_drawn(size: int) -> Floats:
    """By resample and row."""
    random, drawn = np.random.default_rng(size), np.empty((RESAMPLES, size))
    for some in np.array_split(drawn, 1 + drawn.size // DRAWS_AT_ONCE):
        some[:] = times_drawn(random.integers(size, size=some.shape))
    return drawn


def _batches(units: Places) -> list[Places]:
    return [units[n : n + _UNITS_AT_ONCE] for n in range(0, len(units), _UNITS_AT_ONCE)]


def _of_small(terms: Floats, drawn: Floats) -> Floats:
    """Sorting the resamples takes most of the time, so a column with one value is spared it."""
    weighted, weights = terms[:, :-1], terms[:, -1]
    values = weighted / weights[:, None]
    bounds = np.stack([values.min(axis=2), values.max(axis=2)], axis=2)
    if terms.shape[2] <= 3:  # over 2.5% of the resamples draw only the lowest row, or the highest
        return bounds
    units, columns = np.nonzero(bounds[..., 0] < bounds[..., 1])
    means = (weighted[units, columns] @ drawn.T).astype(np.float32)
    means /= (weights @ drawn.T).astype(np.float32).take(units, axis=0)
    bounds[units, columns] = percentiles(means)
    return bounds
