"""Field-normalised scores and their stability intervals."""

import random

import pytest

from oca_assets.core.database import records
from oca_assets.core.settings import LEVELS
from oca_assets.indicators import checks
from oca_assets_tests.support import reference
from oca_assets_tests.support.inputs import URL, cohort, random_works, topic, work
from oca_assets_tests.support.method import Method, by, pick


def test_ties_share_the_top_weight(db):
    method = Method(db, cohort([0] * 90, [10] * 10, [20] * 5))
    weights = [
        row["top_10pct_all_time_weight"] for row in records(method.row_scores().order("journal_id"))
    ]
    assert weights == pytest.approx([0] * 90 + [0.55] * 10 + [1] * 5)
    assert sum(weights) == pytest.approx(10.5)
    assert by("journal_id", method.metrics())["S2"][
        "top_10pct_all_time_fractional_share_pct"
    ] == pytest.approx(55)
    rows = by("journal_id", method.scores("field")["field"])
    assert [row["is_comparable"] for _, row in sorted(rows.items())] == [1, 0, 0]


def test_mncs_is_a_mean_of_ratios(db):
    cited = {1: [(1, 3), (2, 10)], 2: [(1, 1), (2, 30)]}  # by journal: field and citations
    works = [
        work(
            10 * journal + field, journal=journal, cited=n, primary_topic=topic(field, field=field)
        )
        for journal, own in cited.items()
        for field, n in own
    ]
    row = by("journal_id", Method(db, works).scores("field")["field"])["S1"]
    assert row["mncs_all_time"] == (3 / 2 + 10 / 20) / 2
    # Nothing is cited within a window: every score is 1, and the interval has no width.
    assert pick(row, "mncs_window_2y_lower", "mncs_window_2y", "mncs_window_2y_upper") == (1, 1, 1)


@pytest.mark.parametrize("seed", range(2))
def test_scores_equal_the_plain_calculation(db, seed):
    works = random_works(seed, 250)
    method = Method(db, works)
    for level, rows in method.scores(*LEVELS).items():
        found = {row["journal_id"]: row for row in records(rows)}
        expected = reference.journal_scores(works, level, 2020)
        assert found.keys() == expected.keys()
        for journal, figures in expected.items():
            assert {name: found[journal][name] for name in figures} == pytest.approx(
                figures, rel=1e-12
            )
        against = (method.cohorts(level), method.periods)
        assert checks.check_score_normalisation(db, rows, *against).passed
        assert not checks.check_score_normalisation(db, rows.limit(2), *against).passed


def test_intervals_repeat_whatever_is_computed_beside_them(db, budget):
    works = random_works(7)
    works[0]["primary_topic"] = topic() | {"subfield": None}
    together = Method(db, works).scores(*LEVELS)
    random.Random(1).shuffle(works)
    budget(1, most_shards=3)
    shuffled = Method(db, works)
    for level in ("field", "subfield"):
        assert by("journal_id", shuffled.scores(level)[level]) == by("journal_id", together[level])


def test_the_interval_is_that_of_a_plain_bootstrap(db):
    rng = random.Random(3)
    own, others = ([int(rng.expovariate(0.2)) for _ in range(size)] for size in (80, 300))
    row = by("journal_id", Method(db, cohort(own, others)).scores("field")["field"])["S1"]
    for name, values in {
        "mncs_all_time": [float(reference.score(n, own + others)) for n in own],
        "pp_top_10pct_all_time": [
            100 * float(reference.top_weight(n, own + others, 10)) for n in own
        ],
    }.items():
        means = sorted(sum(rng.choices(values, k=80)) / 80 for _ in range(20_000))
        low, high = means[500], means[19_500]
        assert pick(row, f"{name}_lower", f"{name}_upper") == pytest.approx(
            (low, high), abs=(high - low) / 10
        )


@pytest.mark.parametrize(
    ("year", "unscored"), [(2006, (2, 3, 5)), (2009, (2,)), (2025, ()), (2026, (2, 3, 5))]
)
def test_a_window_without_a_year_in_the_data_has_no_scores(db, year, unscored):
    works = [work(n, year, 1 + n % 2, n, {2012: n % 3, 2026: n % 2}) for n in range(9)]
    method = Method(db, works, start_year=2000)
    scores, metrics = method.scores("field", year=year)["field"], method.metrics()
    score, metric = by("journal_id", scores)["S1"], by("journal_id", metrics)["S1"]
    row = records(method.row_scores(year=year))[0]
    for window in (2, 3, 5):
        span = f"window_{window}y"
        figures = [
            *(value for name, value in score.items() if f"_{span}" in name),
            *(value for name, value in row.items() if f"_{span}" in name),
            metric[f"top_10pct_{span}_fractional_share_pct"],
        ]
        assert {value is None for value in figures} == {window in unscored}
    for found, expected in (
        (score, reference.journal_scores(works, "field", year)[score["journal_id"]]),
        (metric, reference.metrics(works, "field")[year, f"{URL}fields/1", score["journal_id"]]),
    ):
        assert {name: found[name] for name in expected} == pytest.approx(expected)
    against = (method.cohorts(), method.periods)
    assert checks.check_score_normalisation(db, scores, *against).passed
    assert checks.check_cohort_normalisation(db, metrics, *against).passed
    ones = scores.select("* REPLACE (1.0 AS mncs_window_2y)")
    assert checks.check_score_normalisation(db, ones, *against).passed == (2 not in unscored)


@pytest.mark.parametrize("count", [2**31, 2**62])
def test_a_huge_count_is_scored_like_any_other(db, count):
    def works_cited(most):
        cited = {1: (1, most), 2: (1, most - 1), 3: (1, most), 4: (2, 0), 5: (2, 7)}
        return [work(n, 2020, journal, c, {2021: c}) for n, (journal, c) in cited.items()]

    # The scan rejects a count beyond all reason, but rows can also come from a user's own table.
    works, method = works_cited(count), Method(db, works_cited(1000))
    counts = [name for name in method.merged.columns if name.startswith("citations_")]
    raised = (f"if({name} >= 999, {name} + {count - 1000}, {name}) AS {name}" for name in counts)
    method.merged = method.merged.select(f"* REPLACE ({', '.join(raised)})")
    scores, metrics = method.scores("field")["field"], method.metrics()
    for id_, expected in reference.journal_scores(works, "field", 2020).items():
        found = by("journal_id", scores)[id_.removeprefix(URL)]
        assert {name: found[name] for name in expected} == pytest.approx(expected)
    found = by("journal_id", metrics)["S1"]
    for name, value in reference.metrics(works, "field")[
        2020, f"{URL}fields/1", f"{URL}S1"
    ].items():
        if isinstance(value, int):
            assert found[name] == (value if value < 2**63 else None), name
        else:
            assert found[name] == pytest.approx(value), name
    against = (method.cohorts(),)
    assert checks.check_cohort_totals(db, metrics, *against).passed
    assert checks.check_cohort_normalisation(db, metrics, *against, method.periods).passed
    assert db.row(f"SELECT stable_sum(x) FROM unnest([{count}::DOUBLE, 0.5]) t(x)") == (
        count + 0.5,
    )
