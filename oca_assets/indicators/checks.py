"""Checks that the indicators add up.

Against a baselines file the rows at hand are only a part of each cohort. The journals must then
add up to what those rows give one by one, and the cohorts' figures must be the file's.
"""

from oca_assets.core.database import Database, Relation, records
from oca_assets.core.settings import Level
from oca_assets.core.text import short
from oca_assets.indicators.cohorts import Cohorts, cohort_rows, row_scores, scored_years
from oca_assets.indicators.partial import LEAST_PCT
from oca_assets.schema.checks import EXAMPLES, Finding, expect_none, of_years_together
from oca_assets.schema.columns import Periods
from oca_assets.schema.indicators import ReferenceKind

_TOLERANCE = 1e-9


@of_years_together
def check_baseline_totals(
    db: Database, rows: Relation, merged_data: Relation, level: Level, reference_set: ReferenceKind
) -> Finding:
    """Each span of a cohort counts all its rows."""
    violations = db.query(
        "indicators/check_baseline_totals.sql",
        baselines=rows,
        rows=cohort_rows(db, merged_data, level),
        is_from_file=reference_set == "baselines",
    )
    passed = "Each span of a cohort counts all its rows"
    return expect_none(violations, passed, "A cohort's distribution does not add up")


def check_baselines_cover(
    db: Database, rows: Relation, merged_data: Relation, level: Level, reference_set: ReferenceKind
) -> Finding:
    """A baselines file has the cohort of every work."""
    if reference_set != "baselines":
        return Finding(True, "The baselines are counted from these works")
    count, missing = db.row(
        """
        SELECT count(*), count(*) FILTER (is_known IS NULL)
        FROM {{ rows }} LEFT JOIN (
            SELECT DISTINCT publication_year, category_openalex_id, true AS is_known
            FROM {{ baselines }}
        ) USING (publication_year, category_openalex_id)
        """,
        rows=cohort_rows(db, merged_data, level),
        baselines=rows,
    )
    if not missing:
        return Finding(True, "The baselines file has the cohort of every work")
    summary = (
        f"The baselines file lacks the cohorts of {missing:,} of {count:,} works, so their "
        "journals have no scores"
    )
    return Finding(False, summary, is_warning=True, figures={"works": count, "missing": missing})


def check_whole_journals(db: Database, rows: Relation) -> Finding:
    """No journal is only partly in the input."""
    found = records(rows.filter("works_count > 0").order("works_count DESC, journal_id"))
    if not found:
        return Finding(True, "No journal is known to be only partly in the input")
    first = found[0]
    summary = (
        f"the input has under {LEAST_PCT}% of the works of {len(found):,} of its journals, so they "
        f"have no figures: {short(first['journal_title'] or first['journal_id'])}, for one, has "
        f"{first['works_count']:,} of {first['release_works_count']:,}"
    )
    return Finding(False, summary, is_warning=True, examples=found[:EXAMPLES])


@of_years_together
def check_cohort_totals(db: Database, rows: Relation, cohorts: Cohorts) -> Finding:
    """A cohort's journals add up to its rows and citations."""
    violations = db.query(
        "indicators/check_cohort_totals.sql",
        metrics=rows,
        rows=cohorts.rows,
        baselines=cohorts.reference.at(cohorts.level),
        is_from_file=cohorts.reference.is_from_file,
    )
    passed = "Each cohort's journals add up to its rows and its citations"
    return expect_none(violations, passed, "A cohort's journals do not add up")


@of_years_together
def check_cohort_normalisation(
    db: Database, rows: Relation, cohorts: Cohorts, periods: Periods
) -> Finding:
    """Each cohort's top-x weights sum to x·N, and its mean score is 1."""
    found = db.query("indicators/check_cohort_means.sql", metrics=rows, periods=periods)
    keys = ["publication_year", "category_openalex_id"]
    violations = _unexpected_means(db, found, keys, cohorts, periods)
    passed = (
        "In each cohort the journals' scores and weights are those of their rows"
        if cohorts.reference.is_from_file
        else "In each cohort the top-x weights sum to x·N and the mean score is 1"
    )
    return expect_none(violations, passed, "A cohort's weights or scores do not add up")


@of_years_together
def check_score_normalisation(
    db: Database, rows: Relation, cohorts: Cohorts, periods: Periods
) -> Finding:
    """The mean score is 1, and the top-x weights sum to x·N."""
    keys = ["publication_year", *(["journal_id"] if cohorts.reference.is_from_file else [])]
    found = db.query("indicators/check_score_means.sql", scores=rows, keys=keys, periods=periods)
    violations = _unexpected_means(db, found, keys, cohorts, periods)
    passed = (
        "Each journal's scores are the means of its rows'"
        if cohorts.reference.is_from_file
        else "Over all journals the mean score is 1 and the top-x share is x"
    )
    return expect_none(violations, passed, "The journals' scores do not add up")


def _unexpected_means(
    db: Database, found: Relation, keys: list[str], cohorts: Cohorts, periods: Periods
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
    rows = row_scores(db, cohorts, periods) if cohorts.reference.is_from_file else None
    return db.query(
        "indicators/check_means.sql",
        found=found,
        keys=keys,
        measures=measures,
        row_scores=rows,
        tolerance=_TOLERANCE,
    )
