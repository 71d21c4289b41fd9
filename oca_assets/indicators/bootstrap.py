"""Stability intervals: the percentile bootstrap of a unit's mean."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 1000
DRAWS_AT_ONCE = 1 << 16  # few enough to stay in the processor's cache
_UNITS_AT_ONCE = 16
_GRID = 2.0**-24


def percentiles(resamples: NDArray[np.float32]) -> Floats:
    """The ends of the 95% interval among each row's resamples, linearly interpolated."""
    indexes = np.array([0.025, 0.975]) * (RESAMPLES - 1)
    below, ordered = indexes.astype(int), np.sort(resamples)
    low, high = ordered[:, below], ordered[:, below + 1]
    bounds: Floats = low + (high - low) * (indexes - below)
    return bounds


def on_grid(values: Floats) -> Floats:
    """On a binary grid sums are exact, whichever way a matrix product adds them up."""
    return np.round(values / _GRID) * _GRID


def times_drawn(draws: NDArray[np.int64]) -> Floats:
    """By resample and row, from each resample's draws of as many rows as there are."""
    draws += np.arange(0, draws.size, draws.shape[1])[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).astype(float).reshape(draws.shape)


def stability_intervals(units: Sequence[tuple[str, Floats]], threads: int) -> list[Floats]:
    """For each unit, the lower and the upper bound of each column's mean.

    A unit is an id, and values with a row for each work. Its draws depend on the id and the number
    of rows alone, so its interval is the same in every run, whatever else is computed beside it.
    """
    by_size = defaultdict(list)
    for number, (_, values) in enumerate(units):
        by_size[len(values)].append(number)
    # Small units go together, or the threads would spend their time handing over Python's lock.
    batches = []
    for size, alike in sorted(by_size.items(), reverse=True):
        count = min(1 + 2 * DRAWS_AT_ONCE // (size * RESAMPLES), _UNITS_AT_ONCE)
        batches += [alike[first : first + count] for first in range(0, len(alike), count)]

    def resample(batch: list[int]) -> dict[int, Floats]:
        return dict(zip(batch, _of_one_size([units[n] for n in batch]), strict=True))

    with ThreadPoolExecutor(threads) as pool:
        found = {n: bounds for some in pool.map(resample, batches) for n, bounds in some.items()}
    return [found[number] for number in range(len(units))]


def _of_one_size(units: list[tuple[str, Floats]]) -> list[Floats]:
    size = len(units[0][1])
    # Most of the time goes into sorting each column's resamples, and a small unit's often repeat.
    distinct: list[bytes] = []
    own_columns, places = [], []
    for _, values in units:
        start, seen = len(distinct), dict[bytes, int]()
        places.append([seen.setdefault(c.tobytes(), start + len(seen)) for c in values.T])
        distinct += seen
        own_columns.append(slice(start, len(distinct)))
    columns = on_grid(np.frombuffer(b"".join(distinct)).reshape(-1, size))

    generators = [_generator(unit_id) for unit_id, _ in units]
    sums = np.empty((len(columns), RESAMPLES))
    step = max(1, DRAWS_AT_ONCE // size)
    for first in range(0, RESAMPLES, step):
        shape = min(step, RESAMPLES - first), size
        draws = np.concatenate([random.integers(size, size=shape) for random in generators])
        for own, times in zip(own_columns, times_drawn(draws).reshape(-1, *shape), strict=True):
            np.matmul(columns[own], times.T, out=sums[own, first : first + step])
    bounds = percentiles(sums.astype(np.float32)).T / size  # float32 sorts twice as fast
    return [bounds[:, own] for own in places]


def _generator(unit_id: str) -> np.random.Generator:
    seed = int.from_bytes(hashlib.sha256(unit_id.encode()).digest()[:16])
    return np.random.Generator(np.random.PCG64(seed))
