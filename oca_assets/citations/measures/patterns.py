"""`citation_patterns` ("Patterns to look at" in docs/citations.md)."""

import numpy as np
import pyarrow as pa

from oca_assets.citations.measures.groups import unusual_groups
from oca_assets.citations.measures.journals import journal_titles, link_matrix
from oca_assets.citations.measures.recent_links import by_citing_years, last_citing_year
from oca_assets.citations.shard_files import Shards
from oca_assets.core.database import Relation
from oca_assets.core.matrices import indexed
from oca_assets.schema.columns import Periods

_MIN_IMPACT_PCT = 15
_MIN_RECENT_PCT = 80


def citation_patterns(
    shards: Shards,
    nodes: Relation,
    links: Relation,
    identities: Relation,
    min_links: int,
    periods: Periods,
) -> Relation:
    db = shards.db
    fields = db.query("citations/measures/main_fields.sql", nodes=nodes)
    journals = indexed(db, fields, by="journal_number")
    communities = journals.order("index").select("community").fetchnumpy()["community"]

    def edges_in(pairs: Relation, year: int) -> pa.Table:
        of_year = pairs.filter(f"citing_year = {year}").select("*, links_2y AS links")
        edges = unusual_groups(link_matrix(db, of_year, journals), np.asarray(communities))
        return edges.append_column("citing_year", pa.repeat(year, len(edges)))

    def candidates_among(recent: Relation, years: list[int]) -> Relation:
        pairs = db.store(db.query("citations/measures/journal_pairs.sql", links=recent))
        return db.query(
            "citations/measures/pattern_candidates.sql",
            pairs=pairs,
            edges=db.store_arrow(pa.concat_tables(edges_in(pairs, year) for year in years)),
            journals=journals,
            min_links=min_links,
            min_impact_pct=_MIN_IMPACT_PCT,
        )

    last_year = last_citing_year(db, nodes, periods)
    return db.query(
        "citations/measures/citation_patterns.sql",
        candidates=by_citing_years(shards, "patterns", links, 2, last_year, candidates_among),
        links=links,
        titles=journal_titles(identities),
        min_recent_pct=_MIN_RECENT_PCT,
        periods=periods,
    )
