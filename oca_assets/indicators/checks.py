"""Checks that the indicators add up.

Against a baselines file the rows at hand are only a part of each cohort. The journals must then
add up to what those rows give one by one, and the cohorts' figures must be the file's.
"""

from oca_assets.core.database import Database, Relation, records
from oca_assets.core.settings import Level
from oca_assets.core.text import short
from oca_assets.indicators.cohorts import (
    Reference,
    cohort_rows,
    cohorts,
    row_scores,
    scored_years,
)
from oca_assets.indicators.partial import LEAST_PCT
from oca_assets.schema.checks import EXAMPLES, Finding, expect_none
from oca_assets.schema.columns import Periods

_TOLERANCE = 1e-9


def check_baseline_totals(
    db: Database, merged: Relation, level: Level, reference: Reference
) -> Finding:
    violations = db.query(
        "indicators/check_baseline_totals.sql",
        baselines=reference.at(level),
        rows=cohort_rows(db, merged, level),
        is_from_file=reference.is_from_file,
    )
    passed = "Each span of a cohort counts all its rows"
    return _expect_none(db, violations, passed, "A cohort's distribution does not add up")


def check_baselines_cover(
    db: Database, merged: Relation, level: Level, reference: Reference
) -> Finding:
    """A warning where a baselines file lacks cohorts that have rows."""
    if not reference.is_from_file:
        return Finding(True, "The baselines are counted from these works")
    count, missing = db.row(
        """
        SELECT count(*), count(*) FILTER (is_known IS NULL)
        FROM {{ rows }} LEFT JOIN (
            SELECT DISTINCT publication_year, category_openalex_id, true AS is_known
            FROM {{ baselines }}
        ) USING (publication_year, category_openalex_id)
        """,
        rows=cohort_rows(db, merged, level),
        baselines=reference.at(level),
    )
    if not missing:
        return Finding(True, "The baselines file has the cohort of every work")
    summary = (
        f"The baselines file lacks the cohorts of {missing:,} of {count:,} works, so their "
        "journals have no scores"
    )
    return Finding(False, summary, is_warning=True, figures={"works": count, "missing": missing})


def check_whole_journals(db: Database, partial: Relation) -> Finding:
    """A warning of the journals that lose their figures. The others are not in the input."""
    found = records(partial.filter("works_count > 0").order("works_count DESC, journal_id"))
    if not found:
        return Finding(True, "No journal is known to be only partly in the input")
    first = found[0]
    summary = (
        f"the input has under {LEAST_PCT}% of the works of {len(found):,} of its journals, so they "
        f"have no figures: {short(first['journal_title'] or first['journal_id'])}, for one, has "
        f"{first['works_count']:,} of {first['release_works_count']:,}"
    )
    return Finding(False, summary, is_warning=True, examples=found[:EXAMPLES])


def check_cohort_totals(
    db: Database, metrics: Relation, merged: Relation, level: Level, reference: Reference
) -> Finding:
    violations = db.query(
        "indicators/check_cohort_totals.sql",
        metrics=metrics,
        rows=cohort_rows(db, merged, level),
        baselines=reference.at(level),
        is_from_file=reference.is_from_file,
    )
    passed = "Each cohort's journals add up to its rows and its citations"
    return _expect_none(db, violations, passed, "A cohort's journals do not add up")


def check_cohort_normalisation(
    db: Database,
    metrics: Relation,
    merged: Relation,
    level: Level,
    reference: Reference,
    periods: Periods,
) -> Finding:
    found = db.query("indicators/check_cohort_means.sql", metrics=metrics, periods=periods)
    keys = ["publication_year", "category_openalex_id"]
    violations = _unexpected_means(db, found, keys, merged, level, reference, periods)
    passed = (
        "In each cohort the journals' scores and weights are those of their rows"
        if reference.is_from_file
        else "In each cohort the top-x weights sum to x·N and the mean score is 1"
    )
    return _expect_none(db, violations, passed, "A cohort's weights or scores do not add up")


def check_score_normalisation(
    db: Database,
    scores: Relation,
    merged: Relation,
    level: Level,
    reference: Reference,
    periods: Periods,
) -> Finding:
    keys = ["publication_year", *(["journal_id"] if reference.is_from_file else [])]
    found = db.query("indicators/check_score_means.sql", scores=scores, keys=keys, periods=periods)
    violations = _unexpected_means(db, found, keys, merged, level, reference, periods)
    passed = (
        "Each journal's scores are the means of its rows'"
        if reference.is_from_file
        else "Over all journals the mean score is 1 and the top-x share is x"
    )
    return _expect_none(db, violations, passed, "The journals' scores do not add up")


def _unexpected_means(
    db: Database,
    found: Relation,
    keys: list[str],
    merged: Relation,
    level: Level,
    reference: Reference,
    periods: Periods,
) -> Relation:
    """`found` has the `keys` and a list `means`, in the order of `measures`."""
    measures = [
        (name, mean, scored_years(span, periods))
        for span in periods.spans
        for name, mean in [
            (f"score_{span.name}", 1),
            *((f"top_{q}pct_{span.name}_weight", q / 100) for q in periods.percents),
        ]
    ]
    rows = None
    if reference.is_from_file:
        rows = row_scores(db, cohorts(db, merged, level, periods, reference), periods)
    return db.query(
        "indicators/check_means.sql",
        found=found,
        keys=keys,
        measures=measures,
        row_scores=rows,
        tolerance=_TOLERANCE,
    )


def _expect_none(db: Database, violations: Relation, passed: str, failed: str) -> Finding:
    return expect_none(db, "FROM {{ rows }}", passed, failed, rows=violations)
