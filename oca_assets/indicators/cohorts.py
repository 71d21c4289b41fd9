"""Cohorts: the rows of one year in one category, and the baselines that they are measured by."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level
from oca_assets.core.sql import identifier, literal
from oca_assets.schema.columns import Periods, Span
from oca_assets.schema.indicators import ReferenceKind


def reference_set(origin: Mapping[str, object]) -> ReferenceKind:
    """What the cohorts consist of. Results that do not know theirs claim the least."""
    if origin.get("baselines"):
        return "baselines"
    return "release" if origin.get("is_whole_release") else "input"


@dataclass(frozen=True)
class Reference:
    """The works that the cohorts consist of."""

    kind: ReferenceKind
    baselines: Relation  # rows of `cohort_baselines`
    is_of_run: bool = False  # if so, the run's tables share the cohorts' figures

    @property
    def is_from_file(self) -> bool:
        """If so, the rows at hand are only a part of each cohort, and a cohort may be missing."""
        return self.kind == "baselines"

    def at(self, level: Level) -> Relation:
        return self.baselines.filter(f"category_level = {literal(level)}")


@dataclass(frozen=True)
class Cohorts:
    db: Database
    merged: Relation
    level: Level
    periods: Periods
    reference: Reference

    @property
    def rows(self) -> Relation:
        """The merged rows that are in a cohort, with `category_openalex_id`."""
        return cohort_rows(self.db, self.merged, self.level)

    @cached_property
    def figures(self) -> Relation:
        """One row for each cohort of the reference set."""
        baselines, periods = self.reference.at(self.level), self.periods
        years = {span.name: scored_years(span, periods) for span in periods.spans}
        figures = self.db.query(
            "indicators/baselines.sql", baselines=baselines, scored_years=years, periods=periods
        )
        return self.db.keep(figures) if self.reference.is_of_run else self.db.store(figures)


def scored_years(span: Span, periods: Periods) -> range:
    """The publication years that have scores: those whose span has a year in the data."""
    window = dict(zip(periods.spans[1:], periods.windows, strict=True)).get(span)
    if window is None:
        return range(10_000)
    citing = periods.citing_years
    return range(citing[0] - window, citing[-1]) if citing else range(0)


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


def count_baselines(db: Database, merged: Relation, level: Level, periods: Periods) -> Relation:
    """The rows of `cohort_baselines`, where the works at hand are the reference set."""
    rows = cohort_rows(db, merged, level)
    return db.query("indicators/cohort_baselines.sql", rows=rows, level=level, periods=periods)


def cohorts(
    db: Database,
    merged: Relation,
    level: Level,
    periods: Periods,
    reference: Reference | None = None,
) -> Cohorts:
    """Without a `reference`, the rows are compared with each other."""
    if reference is None:
        reference = Reference("input", db.store(count_baselines(db, merged, level, periods)))
    return Cohorts(db, merged, level, periods, reference)


def row_scores(db: Database, of: Cohorts, periods: Periods) -> Relation:
    """Each row's normalised score and top weights: `score_{span}`, `top_{q}pct_{span}_weight`."""
    return db.query("indicators/row_scores.sql", rows=of.rows, figures=of.figures, periods=periods)
