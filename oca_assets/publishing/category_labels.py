"""Categories' names, as readers can tell them apart."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level
from oca_assets.indicators.cohorts import cohort_rows


def category_labels(db: Database, metrics: Relation, merged: Relation, level: Level) -> Relation:
    """A `category_label` for each `category_openalex_id` in `metrics`, which is of that level."""
    rows = cohort_rows(db, merged, level)
    return db.query("publishing/category_labels.sql", metrics=metrics, rows=rows)
