"""A journal's scores across its categories, with stability intervals."""

from collections.abc import Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.indicators.cohorts import Cohorts, row_scores
from oca_assets.indicators.scoring import score_units
from oca_assets.schema.columns import Periods, Span


def score_journals(
    db: Database,
    of: Cohorts,
    unit: Sequence[str],
    spans: Sequence[Span],
    percents: Sequence[int],
    periods: Periods,
) -> Relation:
    rows = row_scores(db, of, periods).select("*, openalex_number('W', work_id) AS member")
    return score_units(db, rows, unit, spans, percents)


def journal_scores(
    db: Database, of: Cohorts, journals: Relation, settings: Settings, periods: Periods
) -> Relation:
    """`journals` is the result of `journal_descriptions`."""
    unit = ("journal_id", "publication_year")
    return db.query(
        "indicators/journal_scores.sql",
        rows=of.rows,
        scores=score_journals(db, of, unit, periods.spans, periods.percents, periods),
        journals=journals,
        level=of.level,
        reference_set=of.reference.kind,
        min_publications=settings.min_publications,
        periods=periods,
    )
