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
) -> Relation:
    rows = db.query(
        "citations/measures/row_links.sql",
        nodes=nodes,
        links=links,
        merged=merged,
        years=years,
        levels=LEVELS,
    )
    return db.query(
        "citations/measures/graph_scores.sql",
        rows=cohort_rows(db, db.store_once(rows), level),
        journal_scores=journal_scores,
        level=level,
        reference_set=reference_set,
    )
