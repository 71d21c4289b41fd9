"""Groups of journals that exchange more links than expected ("Groups" in docs/citations.md).

This is CIDRE (Kojaku, Livan and Masuda 2021), with the rules of its authors' package and the
paper's minimum size.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import pdtrc

_FALSE_DISCOVERY_RATE = 0.01
_MIN_SCORE = 0.15
_MIN_LINKS_WITHIN = 51

Reals = NDArray[np.float64]


def unusual_groups(links: csr_array, communities: NDArray[np.int64]) -> pa.Table:
    """A row for each excessive edge within a group; `donor` and `recipient` are indexes in `links`.

    `communities` has each journal's, numbered from 0.
    """
    given, received = links.sum(axis=1), links.sum(axis=0)
    edges = links.tocoo(copy=False)
    expected = _expected(edges, communities, given, received)
    is_between = edges.row != edges.col
    kept = _excessive(edges.data, expected, is_between)

    while True:
        donor, recipient, count = edges.row[kept], edges.col[kept], edges.data[kept]
        donor_scores = np.bincount(donor, count, len(given)) / np.maximum(given, 1)
        recipient_scores = np.bincount(recipient, count, len(given)) / np.maximum(received, 1)
        stays = np.maximum(donor_scores, recipient_scores) >= _MIN_SCORE
        if (both_stay := stays[donor] & stays[recipient]).all():
            break
        kept = kept[both_stay]

    left = coo_array((count, (donor, recipient)), shape=links.shape)
    _, group_of = connected_components(left, directed=False)
    is_within = is_between & (group_of[edges.row] == group_of[edges.col])
    within = np.bincount(group_of[edges.row[is_within]], edges.data[is_within], len(given))
    group_links = within[group_of[donor]].astype(np.int64)
    rows = {
        "donor": donor,
        "recipient": recipient,
        "component": group_of[donor],
        "links_2y": count.astype(np.int64),
        "group_links_2y": group_links,
        "expected_links_2y": expected[kept],
        "donor_score": donor_scores[donor],
        "recipient_score": recipient_scores[recipient],
    }
    return pa.table(rows).filter(group_links >= _MIN_LINKS_WITHIN)


def _expected(
    edges: coo_array, communities: NDArray[np.int64], given: Reals, received: Reals
) -> Reals:
    """The links between two communities, shared out by what each journal gives and gets."""
    size = communities.max(initial=0) + 1
    block = communities[edges.row] * size + communities[edges.col]
    expected: Reals = np.bincount(block, edges.data)[block].astype(float, copy=False)
    for totals, journal in ((given, edges.row), (received, edges.col)):
        of_community = np.bincount(communities, totals)[communities]
        expected *= (totals / np.maximum(of_community, 1))[journal]
    return np.maximum(expected, 1, out=expected)


def _excessive(counts: Reals, expected: Reals, is_tested: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The edges whose Poisson p-values pass the Benjamini-Hochberg test."""
    # The others have p-values of a half or more, so they count as tests but never pass.
    above = np.flatnonzero(is_tested & (counts > expected))
    p_values = pdtrc(counts[above] - 1, expected[above])
    order = np.argsort(p_values)
    bounds = _FALSE_DISCOVERY_RATE * np.arange(1, len(order) + 1) / max(is_tested.sum(), 1)
    passing = np.flatnonzero(p_values[order] <= bounds).max(initial=-1) + 1
    return np.sort(above[order[:passing]])
