"""Cohorts and journal indicators."""

import random

import pytest

from oca_assets.core.database import records
from oca_assets.core.settings import LEVELS
from oca_assets.indicators import checks
from oca_assets.schema.checks import check_schema, check_unique_key
from oca_assets.schema.indicators import METRICS
from oca_assets_tests.support import reference
from oca_assets_tests.support.inputs import cohort, random_works, record, source, topic, work, write
from oca_assets_tests.support.method import Method, by, pick


def test_impact_is_the_journals_mean_over_the_cohorts(db):
    row = by("journal_id", Method(db, cohort([5] * 20, [3] * 20)).metrics())["S1"]
    assert pick(
        row, "journal_citations_total", "category_citations_mean", "journal_impact_cohort"
    ) == (100, 4, 1.25)
    assert row["journal_impact_cohort_window_2y"] == 0


def test_uncited_works_are_never_top(db):
    row = by("journal_id", Method(db, cohort([0, 0, 0, 5])).metrics())["S1"]
    assert pick(
        row, "top_50pct_all_time_citations_threshold", "top_50pct_all_time_publications_count"
    ) == (1, 1)
    assert row["top_50pct_window_2y_publications_count"] == 0


def test_cited_1_to_100(db):
    row = by("journal_id", Method(db, cohort(range(1, 101))).metrics())["S1"]
    assert [row[f"top_{q}pct_all_time_publications_count"] for q in (1, 10, 50)] == [1, 10, 50]


def test_floors_and_ceilings_are_exact(db):
    # The 95th percentile of (0, 0, 0, 20) is 17; in floating point it comes out just under.
    assert 20 * (3 * 0.95 - 2) < 17
    row = by("journal_id", Method(db, cohort([0, 0, 0, 20])).metrics())["S1"]
    assert row["top_5pct_all_time_citations_threshold"] == 18
    assert 0.07 * 200 > 14
    rows = by(
        "journal_id",
        Method(db, cohort([0] * 14, [0] * 13, *[[0]] * 173), min_share_field="0.07").metrics(),
    )
    names = ("cohort_impact_min_pubs_required", "cohort_impact_is_comparable")
    assert (pick(rows["S1"], *names), pick(rows["S2"], *names)) == ((14, 1), (14, 0))


def test_the_median_can_set_the_minimum(db):
    rows = by("journal_id", Method(db, cohort([0] * 14, [0] * 15)).metrics())
    assert pick(rows["S1"], "category_publications_median", "cohort_impact_min_pubs_required") == (
        14.5,
        15,
    )


def test_cohorts_go_by_id_and_take_the_latest_name(db):
    works = [
        work(1, primary_topic=topic(1, name="Genetics")),
        work(2, primary_topic=topic(2, name="Genetics")),
        work(3, primary_topic=topic(2, name="Old name"), updated_date="2024-01-01"),
    ]
    rows = by("category_openalex_id", Method(db, works).metrics("subfield"))
    assert {
        id_: pick(row, "category_id", "category_publications_count") for id_, row in rows.items()
    } == {
        "subfields/1": ("Genetics", 1),
        "subfields/2": ("Genetics", 2),
    }


def test_a_window_is_complete_between_2012_and_the_release(db):
    works = [work(year, year) for year in (2010, 2011, 2023, 2024)]
    rows = by("publication_year", Method(db, works).metrics())
    assert {year: row["window_2y_is_complete"] for year, row in rows.items()} == {
        2010: 0,
        2011: 1,
        2023: 1,
        2024: 0,
    }
    undated = Method(db, write("w.jsonl", [work(1, updated_date=None, by_year={2023: 1})]))
    assert pick(records(undated.metrics())[0], "window_2y_is_complete", "citations_2023") == (
        None,
        1,
    )


def test_without_a_workbook_the_data_describes_the_journal(db):
    other_issn = {"source": source(1, issn_l="0000-0000", is_oa=True)}
    works = [
        work(1, language="pt"),
        work(2),
        work(3, primary_location=other_issn),
        work(4, journal=2),
        work(5, journal=2),
    ]
    dump = [
        record("A", "10.1/w1", v337=[{"l": "en", "d": "10.1/w2"}], collection="spa"),
        record("B", "10.1/w3"),
        record("C", "10.1/w4", journal=2, v337=[{"l": "en", "d": "10.1/w5"}]),
    ]
    rows = by("journal_id", Method(db, [*works, work(6, journal=3)], dump).metrics())
    names = (
        "journal_title",
        "journal_publisher",
        "journal_issn",
        "is_scielo",
        "scielo_collection",
        "is_journal_oa",
        "is_journal_multilingual",
    )
    assert pick(rows["S1"], *names) == ("Journal 1", "Press 1", "0000-0000", 1, "scl;spa", 1, 1)
    assert pick(rows["S2"], *names)[3:] == (1, "scl", 0, 0)
    assert pick(rows["S3"], *names)[3:] == (0, None, 0, 0)


@pytest.mark.parametrize("seed", range(4))
def test_metrics_equal_the_plain_calculation(db, seed):
    works = random_works(seed)
    method = Method(db, works)
    for level in LEVELS:
        expected = reference.metrics(works, level)
        rows = {
            (r["publication_year"], r["category_openalex_id"], r["journal_id"]): r
            for r in records(method.metrics(level))
        }
        assert rows.keys() == expected.keys()
        for key, figures in expected.items():
            assert {name: rows[key][name] for name in figures} == pytest.approx(figures, rel=1e-12)
    random.Random(seed).shuffle(works)
    assert (
        Method(db, works).metrics().order("ALL").fetchall()
        == method.metrics().order("ALL").fetchall()
    )


def test_checks_catch_what_they_are_for(db):
    method = Method(db, cohort([0, 3, 9], [1, 1]))
    metrics, periods = method.metrics(), method.periods
    against = (method.cohorts(),)

    def changed(column, value):
        return metrics.select(f"* REPLACE ({value} AS {column})")

    assert checks.check_cohort_totals(db, metrics, *against).passed
    assert not checks.check_cohort_totals(db, metrics.limit(1), *against).passed
    assert not checks.check_cohort_totals(db, metrics.limit(0), *against).passed
    assert not checks.check_cohort_totals(
        db, changed("journal_citations_total", 1), *against
    ).passed
    assert checks.check_cohort_normalisation(db, metrics, *against, periods).passed
    for column in ("journal_impact_cohort", "top_5pct_window_3y_fractional_share_pct"):
        for wrong in (changed(column, 2), changed(column, "NULL::DOUBLE")):
            assert not checks.check_cohort_normalisation(db, wrong, *against, periods).passed
    assert check_schema(db, METRICS, periods, metrics).passed
    wrong_type = check_schema(db, METRICS, periods, changed("is_scielo", "true"))
    assert wrong_type.summary == "is_scielo is BOOLEAN, declared as INTEGER"
    assert not check_schema(
        db, METRICS, periods, metrics.select("* EXCLUDE (citations_2012)")
    ).passed
    assert check_unique_key(db, METRICS, metrics).passed
    assert not check_unique_key(db, METRICS, changed("journal_id", "'S1'")).passed
    assert not check_unique_key(db, METRICS, changed("journal_id", "NULL").limit(1)).passed
