"""Cohorts: the rows of one year in one category, and the baselines that they are measured by."""

from dataclasses import dataclass

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level
from oca_assets.core.sql import identifier
from oca_assets.schema.columns import Periods


@dataclass(frozen=True)
class Cohorts:
    level: Level
    rows: Relation  # the merged rows that are in a cohort, with `category_openalex_id`
    baselines: Relation  # one row for each cohort


def cohort_rows(db: Database, merged: Relation, level: Level) -> Relation:
    return db.sql(
        """
        SELECT *, {{ id }} AS category_openalex_id, {{ name }} AS category_name
        FROM {{ merged }} WHERE journal_id IS NOT NULL AND {{ id }} IS NOT NULL
        """,
        merged=merged,
        id=identifier(f"{level}_id"),
        name=identifier(level),
    )


def cohort_baselines(db: Database, merged: Relation, level: Level, periods: Periods) -> Relation:
    rows = cohort_rows(db, merged, level)
    return db.query("indicators/cohort_baselines.sql", rows=rows, level=level, periods=periods)


def cohorts(db: Database, merged: Relation, level: Level, periods: Periods) -> Cohorts:
    baselines = db.store(cohort_baselines(db, merged, level, periods))
    figures = db.query("indicators/baselines.sql", baselines=baselines, periods=periods)
    return Cohorts(level, cohort_rows(db, merged, level), db.store(figures))


def row_scores(db: Database, of: Cohorts, periods: Periods) -> Relation:
    """Each row's normalised score and top weights: `score_{span}`, `top_{q}pct_{span}_weight`."""
    return db.query(
        "indicators/row_scores.sql", rows=of.rows, baselines=of.baselines, periods=periods
    )
