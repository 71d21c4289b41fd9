"""`journal_graph_scores` ("Scores on links" in docs/citations.md)."""

from collections.abc import Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level
from oca_assets.indicators.cohorts import cohort_rows
from oca_assets.schema.indicators import ReferenceKind


def journal_graph_scores(
    db: Database,
    nodes: Relation,
    links: Relation,
    merged: Relation,
    journal_scores: Relation,
    years: Sequence[int],
    levels: Sequence[Level],
    reference_set: ReferenceKind,
) -> dict[Level, Relation]:
    rows = db.query(
        "citations/measures/row_links.sql",
        nodes=nodes,
        links=links,
        merged=merged,
        years=years,
        levels=levels,
    )
    rows = db.store(rows)
    return {
        level: db.query(
            "citations/measures/graph_scores.sql",
            rows=cohort_rows(db, rows, level),
            journal_scores=journal_scores,
            level=level,
            reference_set=reference_set,
        )
        for level in levels
    }
