"""`network_share_pct` and `network_influence` ("Standing in the network" in docs/citations.md)."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oca_assets.citations.measures.journals import link_matrix
from oca_assets.core.database import Database, Relation
from oca_assets.core.matrices import indexed

_DAMPING = 0.85
_SETTLED = 1e-10
NETWORK_SCORES = pa.schema(
    {
        "journal_number": pa.int64(),
        "citing_year": pa.int32(),
        "network_share_pct": pa.float64(),
        "network_influence": pa.float64(),
    }
)


def network_scores(db: Database, pairs: Relation, sizes: Relation, year: int) -> pa.Table:
    """No rows for a year in which none of the network's journals cites another."""
    between = pairs.filter(
        f"citing_year = {year} AND citing_journal_number <> cited_journal_number"
    ).select("citing_journal_number, cited_journal_number, links_5y AS links")
    citable = sizes.filter(f"citing_year = {year} AND citable_outputs_5y > 0")
    with db.scope():
        journals = indexed(db, citable, by="journal_number")
        links = link_matrix(db, between, journals)
        found = journals.order("index").to_arrow_table()
    if not links.nnz:
        return NETWORK_SCORES.empty_table()
    outputs = found["citable_outputs_5y"].to_numpy()
    output_shares = outputs / outputs.sum()
    shares = _link_shares(links, output_shares)
    columns = [found["journal_number"], found["citing_year"], 100 * shares, shares / output_shares]
    return pa.table(columns, schema=NETWORK_SCORES)


def _link_shares(links: csr_array, output_shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """A reader follows links from journal to journal, and at times starts afresh from any output.

    Returns the share of the links followed that lead to each journal.
    """
    given, received = links.sum(axis=1), links.T
    is_dangling = given == 0
    per_link = 1 / np.maximum(given, 1)
    standing = np.full(len(given), 1 / len(given))
    change = 1.0
    while change >= _SETTLED:
        afresh = _DAMPING * standing[is_dangling].sum() + 1 - _DAMPING
        following = _DAMPING * (received @ (standing * per_link)) + afresh * output_shares
        change, standing = np.abs(following - standing).sum(), following
    followed: NDArray[np.float64] = received @ (standing * per_link)
    return followed / float(followed.sum())
