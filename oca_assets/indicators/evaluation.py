"""Journals over several years: pooled scores, ranks and quartiles (docs/evaluate.md)."""

from collections.abc import Sequence
from dataclasses import replace

from oca_assets.core.database import Database, Relation
from oca_assets.indicators.cohorts import Cohorts
from oca_assets.indicators.scores import score_journals
from oca_assets.schema.columns import Periods, Span


def pooled_journals(db: Database, metrics: Relation, span: Span, min_publications: int) -> Relation:
    """A row for each journal. `metrics` is that of one level, in the period's years."""
    given = {"metrics": metrics, "span": span, "min_publications": min_publications}
    return db.store(db.query("indicators/evaluation_journals.sql", **given))


def journal_categories(db: Database, metrics: Relation) -> Relation:
    """A row for each journal and each category that it stands in, whatever the span."""
    return db.store(db.query("indicators/evaluation_categories.sql", metrics=metrics))


def rank_journals(
    db: Database,
    journals: Relation,
    categories: Relation,
    intervals: Relation | None,
    span: Span,
    has_rivals: bool,
) -> Relation:
    """The journals that have `intervals`, in each of their `categories`, among all `journals`.

    The intervals' columns are named as in `journal_scores`. Under a baselines file the rivals are
    not in the data, and the ranks are null. Without `intervals`, all journals get only their rank
    and quartile.
    """
    if intervals is None:
        ends = (
            f"NULL::DOUBLE AS {name}_{span.name}_{end}"
            for name in ("mncs", "pp_top_10pct")
            for end in ("lower", "upper")
        )
        intervals = journals.select(", ".join(("journal_id", *ends)))
    return db.query(
        "indicators/evaluation_ranks.sql",
        journals=journals,
        categories=categories,
        intervals=intervals,
        span=span,
        has_rivals=has_rivals,
    )


def provisional_years(
    db: Database, years: Sequence[int], span: Span, periods: Periods
) -> list[int]:
    """Those whose window is not complete; over all time, those whose 2-year one is still open."""
    found = db.query(
        "indicators/evaluation_provisional.sql", years=list(years), span=span, periods=periods
    )
    return sorted(year for (year,) in found.fetchall())


def pooled_intervals(
    db: Database, listed: Relation, of: Cohorts, spans: Sequence[Span], periods: Periods
) -> Relation:
    """The scores and intervals of the journals whose `journal_id` is `listed`, and of no others."""
    own = replace(of, merged=of.merged.join(listed, "journal_id", "semi"))
    return db.store(score_journals(db, own, ["journal_id"], spans, [10], periods))
