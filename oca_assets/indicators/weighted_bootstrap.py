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

from oca_assets.indicators.bootstrap import (
    DRAWS_AT_ONCE,
    RESAMPLES,
    Floats,
    on_grid,
    percentiles,
    times_drawn,
)

Places = NDArray[np.intp]

LARGE = 512  # rows, of which the draws are made at once
_UNITS_AT_ONCE, _COLUMNS_AT_ONCE, _SMALL_ROWS_AT_ONCE = 64, 256, 32_768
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
    large, small = by_size[sizes[by_size] > LARGE], by_size[sizes[by_size] <= LARGE]
    for units in _batches(large, _UNITS_AT_ONCE):
        bounds[units] = _of_large(samples, starts[units], sizes[units])
    for alike in filter(len, np.split(small, np.flatnonzero(np.diff(sizes[small])) + 1)):
        size = sizes[alike[0]]
        drawn = _times_drawn(size)
        for units in _batches(alike, _SMALL_ROWS_AT_ONCE // size):
            own = starts[units, None] + np.arange(size)
            weights = samples.weights[own]
            weights /= weights.max(axis=1, keepdims=True)
            bounds[units] = _of_small(_terms(samples.values, samples.rows[own], weights), drawn)
    return bounds


def _batches(items: Places, size: int) -> list[Places]:
    return [items[n : n + size] for n in range(0, len(items), size)]


def _terms(values: Floats, rows: Places, weights: Floats) -> Floats:
    """By unit, column and row: the weighted values, and as a last column the weights."""
    weights = on_grid(weights)[:, None]
    weighted = values.take(rows, axis=0).transpose(0, 2, 1) * weights
    return np.concatenate([on_grid(weighted), weights], axis=1)


def _of_large(samples: Samples, starts: Places, sizes: Places) -> Floats:
    """The largest unit comes first. Most of the time goes into adding up, and most values of a top
    share are 0. So rows with the same zeros go together, and a stretch of zeros is left out."""
    zeros = np.packbits(samples.values[:, -8:] == 0, axis=1, bitorder="little")[:, 0]
    firsts = np.cumsum(sizes) - sizes
    own = np.concatenate(
        [
            start + np.argsort(zeros[samples.rows[start : start + size]], kind="stable")
            for start, size in zip(starts, sizes, strict=True)
        ]
    )
    rows, weights = samples.rows[own], samples.weights[own]
    weights /= np.repeat(np.maximum.reduceat(weights, firsts), sizes)

    sums = np.zeros((len(sizes), samples.values.shape[1] + 1, RESAMPLES))
    for first in range(0, sizes[0], LARGE):
        bits = np.random.default_rng([LARGE, first]).bytes(2 * LARGE * RESAMPLES)
        drawn = _POISSON.take(np.frombuffer(bits, "<u2")).reshape(LARGE, -1).astype(float)
        places, ends = np.arange(first, first + LARGE), sizes[sizes > first, None]
        some = firsts[: len(ends), None] + np.minimum(places, ends - 1)
        terms = _terms(samples.values, rows[some], weights[some] * (places < ends))
        counted = np.nonzero(terms.any(axis=2))
        sums[counted] += terms[counted] @ drawn
    means = (sums[:, :-1] / sums[:, -1:]).astype(np.float32)
    return percentiles(means.reshape(-1, RESAMPLES)).reshape(len(sizes), -1, 2)


def _times_drawn(size: int) -> Floats:
    """By resample and row."""
    random, drawn = np.random.default_rng(size), np.empty((RESAMPLES, size))
    for some in np.array_split(drawn, 1 + drawn.size // DRAWS_AT_ONCE):
        some[:] = times_drawn(random.integers(size, size=some.shape))
    return drawn


def _of_small(terms: Floats, drawn: Floats) -> Floats:
    """Sorting the resamples takes most of the time, so a column with one value is spared it, and
    so is one that is the same as another."""
    weighted, weights = terms[:, :-1], terms[:, -1]
    values = weighted / weights[:, None]
    bounds = np.stack([values.min(axis=2), values.max(axis=2)], axis=2)
    if terms.shape[2] <= 3:  # over 2.5% of the resamples draw only the lowest row, or the highest
        return bounds
    varies = bounds[..., 0] < bounds[..., 1]
    is_even = (weights == 1).all(axis=1, keepdims=True)
    bounds[varies & is_even] = _with_equal_weights(weighted[varies & is_even], drawn)
    units, columns = np.nonzero(varies & ~is_even)
    bounds[units, columns] = _with_weights(weighted[units, columns], units, weights, drawn)
    return bounds


def _with_equal_weights(columns: Floats, drawn: Floats) -> Floats:
    """The order of the rows is then of no account, and many units have the same top shares."""
    columns = np.sort(columns)
    distinct, places = _distinct(columns)
    bounds = np.empty((len(columns), 2))
    for some in _batches(distinct, _COLUMNS_AT_ONCE):
        sums = (columns[some] @ drawn.T).astype(np.float32)
        bounds[some] = percentiles(sums) / columns.shape[1]
    return bounds[distinct[places]]


def _with_weights(columns: Floats, units: Places, weights: Floats, drawn: Floats) -> Floats:
    distinct, places = _distinct(np.column_stack([units, columns]))
    bounds = np.empty((len(columns), 2))
    for some in _batches(np.sort(distinct), _COLUMNS_AT_ONCE):
        own, unit = np.unique(units[some], return_inverse=True)
        means = (columns[some] @ drawn.T).astype(np.float32)
        means /= (weights[own] @ drawn.T).astype(np.float32).take(unit, axis=0)
        bounds[some] = percentiles(means)
    return bounds[distinct[places]]


def _distinct(rows: Floats) -> tuple[Places, Places]:
    """The first of each set of equal rows, and for each row its set. Bytes compare fastest."""
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, firsts, sets = np.unique(as_bytes, return_index=True, return_inverse=True)
    return firsts, sets
