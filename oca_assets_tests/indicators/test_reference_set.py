"""Scoring a subset against a baselines file."""

from datetime import date
from pathlib import Path

import pytest

from oca_assets.core.database import records
from oca_assets.core.settings import LEVELS
from oca_assets.indicators import checks
from oca_assets.sources.baselines import Label, write_baselines
from oca_assets_tests.support.inputs import (
    URL,
    cohort,
    random_works,
    source,
    topic,
    work,
    write_snapshot,
)
from oca_assets_tests.support.method import Method, by, pick


def exported(whole, *levels, only="true", changed="*"):
    rows = whole.reference(*levels).baselines.filter(only).select(changed)
    label = Label.of("release", whole.periods.release_date, whole.settings)
    write_baselines(rows, label, Path("baselines.parquet"))
    return Path("baselines.parquet")


def findings(method, level="field", year=2020, metrics=None, scores=None):
    """Of the checks that can stop a run."""
    db, in_year = method.db, f"publication_year = {year}"
    metrics = method.metrics(level).filter(in_year) if metrics is None else metrics
    scores = method.scores(level, year=year)[level] if scores is None else scores
    against = (method.cohorts(level, year),)
    return [
        checks.check_cohort_totals(db, metrics, *against).passed,
        checks.check_cohort_normalisation(db, metrics, *against, method.periods).passed,
        checks.check_score_normalisation(db, scores, *against, method.periods).passed,
    ]


@pytest.mark.slow
def test_ten_journals_alone_get_the_figures_that_they_have_in_the_whole(db):
    works = random_works(5, 600)
    for number, each in enumerate(works):
        each["primary_location"]["source"] = source(1 + number**2 % 53)
        each["publication_year"] = (2020, 2026)[number % 5 == 0]
    # The cohorts take their names from a work that is not among the ten journals'.
    renamed = topic(1, 2, 2, 2, name="The newest name")
    works.append(work(999, journal=99, primary_topic=renamed, updated_date="2026-04-01"))
    ten = sorted({w["primary_location"]["source"]["id"] for w in works})[:10]
    whole = Method(db, works)
    alone = Method(
        db,
        [w for w in works if w["primary_location"]["source"]["id"] in ten],
        baselines=exported(whole, *LEVELS),
    )

    def figures(rows):
        own = rows.filter(f"journal_id IN {ten}").select("* EXCLUDE (reference_set)")
        return records(own.order("ALL"))

    for level in LEVELS:
        assert figures(alone.metrics(level)) == figures(whole.metrics(level))
    for year in (2020, 2026):
        theirs = whole.scores(*LEVELS, year=year)
        for level, rows in alone.scores(*LEVELS, year=year).items():
            assert figures(rows) == figures(theirs[level])
    assert len(by("journal_id", rows)) == 10
    assert {row["reference_set"] for row in records(rows) + records(alone.metrics())} == {
        "baselines"
    }
    assert findings(alone, "subfield") == findings(alone, year=2026) == [True] * 3


def test_a_cohort_that_the_file_lacks_gives_nulls(db):
    known = cohort([2, 4], [6], [0, 0, 0])
    file = exported(Method(db, known), "field")
    method = Method(
        db,
        [*known[:3], work(9, journal=2, cited=5, primary_topic=topic(2, field=2))],
        baselines=file,
    )
    row = records(method.metrics().filter(f"category_openalex_id = '{URL}fields/2'"))[0]
    assert pick(row, "category_id", "journal_publications_count", "journal_citations_mean") == (
        "Field 2",
        1,
        5,
    )
    kinds = ("category_pub", "category_cit", "journal_impact", "cohort_", "top_")
    assert {value for name, value in row.items() if name.startswith(kinds)} == {None}

    # A mean over just the rows that have a score would pass for the journal's.
    scores = by("journal_id", method.scores("field")["field"])
    names = (
        "journal_publications_count",
        "mncs_all_time",
        "mncs_all_time_lower",
        "pp_top_1pct_all_time",
    )
    assert pick(scores["S2"], *names) == (2, None, None, None)
    assert scores["S1"]["mncs_all_time"] == (2 / 2 + 4 / 2) / 2
    assert findings(method) == [True] * 3
    cover = checks.check_baselines_cover(
        db, method.reference("field").baselines, method.merged, "field", "baselines"
    )
    assert (cover.passed, cover.is_warning, cover.figures["missing"]) == (False, True, 1)


def test_a_span_or_a_median_that_the_file_lacks_gives_nulls(db):
    works = cohort([2] * 14, [1] * 20, [0] * 20)
    no_sizes = "* REPLACE (NULL AS category_publications_median, NULL AS category_id)"
    file = exported(Method(db, works), "field", only="span = 'all_time'", changed=no_sizes)
    method = Method(db, works[:14], baselines=file)
    (row,), (scores,) = records(method.metrics()), records(method.scores("field")["field"])
    assert pick(row, "category_id", "category_publications_median") == ("Field 1", None)
    assert pick(row, "cohort_impact_min_pubs_required", "cohort_impact_is_comparable") == (12, 1)
    assert row["journal_impact_cohort"] == scores["mncs_all_time"] == pytest.approx(2 / (48 / 54))
    kinds = ("category_", "journal_impact", "top_", "mncs", "pp_")
    figures = (row | scores).items()
    assert {v for name, v in figures if name.startswith(kinds) and "window" in name} == {None}
    assert findings(method) == [True] * 3


def test_a_window_that_began_after_the_file_was_counted_has_no_baseline(db):
    december = Method(db, write_snapshot("then", [work(1, 2025, cited=1)], date="2025-12-01"))
    assert december.periods.release_date == date(2025, 12, 1)
    works = write_snapshot("now", [work(1, 2025, cited=4, by_year={2026: 3})], date="2026-02-01")
    method = Method(db, works, baselines=exported(december, "field"))
    (row,) = records(method.scores("field", year=2025)["field"])
    assert pick(row, "mncs_all_time", "mncs_window_2y") == (4, None)


@pytest.mark.slow
def test_the_checks_still_catch_errors_against_a_file(db):
    works = cohort([0, 3, 9], [1, 1], [4, 0])
    whole = Method(db, works)
    method = Method(db, works[:5], baselines=exported(whole, "field"))
    metrics, scores = method.metrics(), method.scores("field")["field"]

    def changed(rows, column):
        return rows.select(f"* REPLACE ({column} + 1 AS {column})")

    for column, expected in {
        "category_publications_count": [False, True, True],
        "journal_citations_total": [False, True, True],
        "journal_impact_cohort": [True, False, True],
        "top_50pct_all_time_fractional_share_pct": [True, False, True],
    }.items():
        assert findings(method, metrics=changed(metrics, column), scores=scores) == expected
    for wrong in (changed(scores, "mncs_all_time"), scores.limit(1)):
        assert findings(method, metrics=metrics, scores=wrong) == [True, True, False]

    def adds_up(method, counted_by=None):
        of = (counted_by or method).reference("field")
        return checks.check_baseline_totals(
            db, of.baselines, method.merged, "field", of.kind
        ).passed

    assert adds_up(whole)
    assert adds_up(method)
    assert not adds_up(method, counted_by=whole)
    assert not adds_up(Method(db, works, baselines=exported(whole, "field", only="citations <> 9")))
