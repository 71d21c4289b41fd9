"""Counting pairs, against a plain count."""

import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from oca_assets.observatory import pairs


@pytest.mark.parametrize("at_once", [1, 7, 40, 10_000])
def test_the_counts_do_not_depend_on_how_many_are_made_at_once(monkeypatch, at_once):
    monkeypatch.setattr(pairs, "_PAIRS_AT_ONCE", at_once)
    rng, partners, members, expected = random.Random(1), [], [], Counter()
    for _ in range(200):
        own = rng.sample(range(12), rng.randint(1, 4))
        # Two entities have most of the outputs, and the numbers can be negative or very large.
        for entity in {rng.choice([-(2**62), 5]), rng.randint(-40, 40), 2**40 + rng.randint(0, 90)}:
            members.append({"entity_number": entity, "start": len(partners), "size": len(own)})
            expected.update((entity, partner) for partner in own)
        partners += own
    members.sort(key=lambda row: row["entity_number"])

    batches = pairs.count_pairs(pa.Table.from_pylist(members), np.array(partners, np.int32))
    found = [tuple(row.values()) for batch in batches for row in batch.to_pylist()]
    assert sorted(found) == sorted((*pair, count) for pair, count in expected.items())
