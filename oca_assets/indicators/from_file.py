"""Baselines that come from a file ("The reference set" in docs/method.md)."""

from collections.abc import Sequence
from dataclasses import replace

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.indicators.cohorts import scored_years
from oca_assets.schema.columns import Periods
from oca_assets.sources.baselines import BaselinesFile


def baselines_from_file(
    db: Database,
    file: BaselinesFile,
    merged: Relation,
    settings: Settings,
    levels: Sequence[Level],
    years: Sequence[int],
    periods: Periods,
) -> Relation:
    """The rows of `cohort_baselines` for these levels and years, and for the run's spans."""
    file.refuse_unless_comparable(settings)
    file.refuse_unless_near(periods.release_date)
    file.refuse_moved_topics(db, merged)
    counted_on = file.label.counted_on
    then = replace(periods, last_citing_year=counted_on.year) if counted_on else periods
    # A window that began after the file was counted is all zeros there. That is no baseline for
    # works whose citations have been counted since.
    wanted = [
        {"publication_year": year, "span": span.name}
        for year in years
        for span in periods.spans
        if year in scored_years(span, then) or year not in scored_years(span, periods)
    ]
    return db.sql(
        "FROM {{ rows }} SEMI JOIN {{ wanted }} USING (publication_year, span)",
        rows=file.rows(db, levels, years),
        wanted=db.from_records(wanted, {"publication_year": "INTEGER", "span": "VARCHAR"}),
    )
