"""The ends of a 95% interval among resamples.

Sorting them is most of a bootstrap's work, and short runs sort several times faster than a whole
row. The row's tails are nearly always among the ends of its runs, so only those are then merged.
"""

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
_PLACES = np.array([0.025, 0.975]) * (RESAMPLES - 1)  # among the sorted resamples
_BELOW = _PLACES.astype(int)

_RUN, _END = 64, 8
_IN_WHOLE_RUNS = RESAMPLES - RESAMPLES % _RUN
_FIRSTS = np.arange(0, RESAMPLES, _RUN)
_LASTS = np.minimum(_FIRSTS + _RUN, RESAMPLES) - 1
_ENDS = np.stack([np.add.outer(_FIRSTS, range(_END)), np.subtract.outer(_LASTS, range(_END))])


def percentiles(resamples: NDArray[np.float32]) -> NDArray[np.float64]:
    """The lower and the upper bound among each row's resamples, which it reorders."""
    rows = len(resamples)
    resamples[:, :_IN_WHOLE_RUNS].reshape(rows, RESAMPLES // _RUN, _RUN, copy=False).sort()
    resamples[:, _IN_WHOLE_RUNS:].sort()
    ends = resamples.take(_ENDS.reshape(2, -1), axis=1)
    ends.sort()
    places = _BELOW - [0, RESAMPLES]  # the upper one is counted from the end
    low, high = ends[:, [0, 1], places], ends[:, [0, 1], places + 1]

    # Where a run has more of a tail than its end holds.
    is_missed = resamples.take(_FIRSTS + _END, axis=1).min(axis=1) < high[:, 0]
    is_missed |= resamples.take(_LASTS - _END, axis=1).max(axis=1) > low[:, 1]
    if is_missed.any():
        whole = np.sort(resamples[is_missed])
        low[is_missed], high[is_missed] = whole[:, _BELOW], whole[:, _BELOW + 1]
    bounds: NDArray[np.float64] = low + (high - low) * (_PLACES - _BELOW)
    return bounds
