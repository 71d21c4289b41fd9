"""Stability intervals: the percentile bootstrap of a unit's mean."""

import hashlib

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
_PLACES = np.array([0.025, 0.975]) * (RESAMPLES - 1)  # among the sorted resamples
_BELOW = _PLACES.astype(int)
_DRAWS_AT_ONCE = 1 << 16  # few enough to stay in the processor's cache
_GRID = 2.0**-24


def on_grid(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """On a binary grid sums are exact, whichever way a matrix product adds them up."""
    return np.round(values / _GRID) * _GRID


def percentiles(resamples: NDArray[np.float32]) -> NDArray[np.float64]:
    """The lower and the upper bound among each row's resamples, which it sorts."""
    resamples.sort()
    low, high = resamples[:, _BELOW], resamples[:, _BELOW + 1]
    bounds: NDArray[np.float64] = low + (high - low) * (_PLACES - _BELOW)
    return bounds


def stability_intervals(unit_id: str, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The lower and the upper bound of each column's mean; `values` has a row for each work.

    The draws depend on the unit's id and its number of rows alone, so its interval is the same in
    every run, whatever else is computed beside it.
    """
    size = len(values)
    values = on_grid(values)
    # Most of the time goes into sorting each column's resamples, and a small unit's often repeat.
    places: dict[bytes, int] = {}
    place_of = [places.setdefault(column.tobytes(), len(places)) for column in values.T]
    columns = np.frombuffer(b"".join(places)).reshape(len(places), size)
    seed = int.from_bytes(hashlib.sha256(unit_id.encode()).digest()[:16])
    random = np.random.Generator(np.random.PCG64(seed))
    sums = np.empty((len(columns), RESAMPLES), np.float32)  # sorts twice as fast
    step = max(1, _DRAWS_AT_ONCE // size)
    for first in range(0, RESAMPLES, step):
        count = min(step, RESAMPLES - first)
        draws = random.integers(size, size=(count, size))
        draws += np.arange(0, count * size, size)[:, None]
        times_drawn = np.bincount(draws.ravel(), minlength=count * size).reshape(count, size)
        sums[:, first : first + count] = columns @ times_drawn.astype(float).T
    return percentiles(sums).T[:, place_of] / size
