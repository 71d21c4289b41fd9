"""`journal_graph_scores` ("Scores on links" in docs/citations.md)."""

from collections.abc import Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import LEVELS, Level
from oca_assets.indicators.cohorts import cohort_rows
from oca_assets.schema.indicators import ReferenceKind


def journal_graph_scores(
    db: Database,
    nodes: Relation,
    links: Relation,
    merged: Relation,
    journal_scores: Relation,
    years: Sequence[int],
    level: Level,
    reference_set: ReferenceKind,
    has_authors: bool = False,
) -> Relation:
    rows = row_links(db, nodes, links, merged, years, has_authors)
    return db.query(
        "citations/measures/graph_scores.sql",
        rows=cohort_rows(db, db.store_once(rows), level),
        journal_scores=journal_scores,
        level=level,
        reference_set=reference_set,
    )


def row_links(
    db: Database,
    nodes: Relation,
    links: Relation,
    merged: Relation,
    years: Sequence[int],
    has_authors: bool,
) -> Relation:
    graph = {"nodes": nodes, "links": links, "has_authors": has_authors}
    query = "citations/measures/row_links.sql"
    return db.query(query, merged=merged, years=years, levels=LEVELS, **graph)
