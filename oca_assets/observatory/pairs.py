"""Counting the pairs of an entity and a partner.

They far outnumber everything else, and nearly half are different, so a hash table of them never
fits the processor's cache. Sorting a few entities' pairs at a time is several times faster.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

PAIRS = pa.schema({"entity_number": pa.int64(), "partner": pa.int32(), "outputs_count": pa.int64()})
_PAIRS_AT_ONCE = 1 << 18


def count_pairs(members: pa.Table, partners: NDArray[np.int32]) -> Iterator[pa.RecordBatch]:
    """`members` has a row for each entity and output, in the order of `entity_number`. The
    output's partners are the `size` items of `partners` from `start` on.
    """
    if not len(members):
        return
    numbers, starts, sizes = (members[n].to_numpy() for n in ("entity_number", "start", "size"))
    is_first = np.append(True, numbers[1:] != numbers[:-1])
    firsts = np.flatnonzero(is_first)
    totals = np.add.reduceat(sizes, firsts, dtype=np.int64)
    # A large entity is counted alone, and the others in groups.
    is_large, group = totals > _PAIRS_AT_ONCE, np.cumsum(totals) // _PAIRS_AT_ONCE
    opens_group = is_large | np.append(True, is_large[:-1] | (group[1:] != group[:-1]))

    def partners_of(rows: slice) -> NDArray[np.int32]:
        ends = np.cumsum(sizes[rows])
        shifts = np.repeat(starts[rows] + sizes[rows] - ends, sizes[rows])
        found: NDArray[np.int32] = partners[shifts + np.arange(ends[-1])]
        return found

    def of_one(first: int, last: int) -> pa.RecordBatch:
        counts = np.zeros(highest + 1, np.int64)
        for at in range(first, last, _PAIRS_AT_ONCE):
            some = partners_of(slice(at, min(at + _PAIRS_AT_ONCE, last)))
            counts += np.bincount(some, minlength=len(counts))
        found = np.flatnonzero(counts).astype(np.int32)
        return pa.record_batch([np.full(len(found), numbers[first]), found, counts[found]], PAIRS)

    def of_several(rows: slice) -> pa.RecordBatch:
        entities = np.repeat(np.cumsum(is_first[rows]) - 1, sizes[rows])
        pairs, counts = np.unique(entities << 32 | partners_of(rows), return_counts=True)
        own = numbers[rows][is_first[rows]]
        return pa.record_batch([own[pairs >> 32], pairs.astype(np.int32), counts], PAIRS)

    highest = int(partners.max())
    ends = pairwise([*firsts[opens_group], len(members)])
    for (first, last), is_alone in zip(ends, is_large[opens_group], strict=True):
        yield of_one(first, last) if is_alone else of_several(slice(first, last))
