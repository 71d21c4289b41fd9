"""Pooled scores, ranks and quartiles."""

import random
from datetime import date

import numpy as np
import pytest

from oca_assets.core.database import records
from oca_assets.indicators import evaluation
from oca_assets.indicators.cohorts import cohorts
from oca_assets.schema.columns import Periods
from oca_assets_tests.indicators.test_reference_set import exported
from oca_assets_tests.support import evaluation_reference as plain
from oca_assets_tests.support.inputs import URL, cohort, random_works, source, topic, work
from oca_assets_tests.support.method import Method, by, pick


def evaluated(method, level="field", span="all_time", listed="true"):
    db, periods, metrics = method.db, method.periods, method.metrics(level)
    (span,) = (each for each in periods.spans if each.name == span)
    of = cohorts(db, method.merged, level, periods, method.reference(level))
    journals = evaluation.pooled_journals(db, metrics, span, 12)
    intervals = evaluation.pooled_intervals(db, journals.filter(listed), of, periods.spans, periods)
    categories = evaluation.journal_categories(db, metrics)
    has_rivals = not of.reference.is_from_file
    return evaluation.rank_journals(db, journals, categories, intervals, span, has_rivals)


def keyed(rows):
    return {(row["journal_id"], row["category_openalex_id"]): row for row in records(rows)}


def uneven_works():
    works, rng = random_works(11, 600), random.Random(4)
    for each in works:
        each["primary_location"]["source"] = source(1 + int(rng.random() ** 1.5 * 35))
        each["publication_year"] = rng.choice([2019, 2020, 2021])
    return works


@pytest.mark.parametrize(("level", "span"), [("field", "all_time"), ("topic", "window_2y")])
def test_the_evaluation_equals_the_plain_calculation(db, level, span):
    works = uneven_works()
    found = keyed(evaluated(Method(db, works), level, span))
    units = plain.units(works, range(2019, 2022), level, span)
    expected = plain.evaluation(units)
    assert found.keys() == expected.keys()
    assert {row["quartile"] for row in expected.values()} == {None, 1, 2, 3, 4}
    for key, figures in expected.items():
        row = found[key]
        assert {name: row[name] for name in figures} == pytest.approx(figures, abs=1e-11)
        ends = [plain.place(units, *key, row[end])[2] for end in ("mncs_upper", "mncs_lower")]
        assert [*pick(row, "quartile_best", "quartile_worst", "unranked_reason")] == (
            [*ends, None] if row["rank"] else [None, None, "too_few_publications"]
        )

    own, row = units[f"{URL}S1"], next(row for key, row in found.items() if key[0] == f"{URL}S1")
    for name, values in (("mncs", own.scores), ("pp_top_10pct", own.weights)):
        draws = np.random.default_rng(1).choice(np.array(values, float), (20_000, len(values)))
        low, high = np.percentile(draws.mean(axis=1), [2.5, 97.5])
        ends = pick(row, f"{name}_lower", f"{name}_upper")
        assert ends == pytest.approx((low, high), abs=0.08 * (high - low))


def test_a_journal_gets_the_same_row_whoever_is_listed_and_in_any_order(db, budget):
    works = uneven_works()
    everyone = keyed(evaluated(Method(db, works)))
    random.Random(1).shuffle(works)
    budget(1, most_shards=5)  # some shards are empty
    few = keyed(evaluated(Method(db, works), listed="journal_id SIMILAR TO '.*S(1|7|30)'"))
    assert {journal for journal, _ in few} == {f"{URL}S{n}" for n in (1, 7, 30)}
    assert few == {key: everyone[key] for key in few}


def test_equal_means_tie_and_the_next_rank_is_skipped(db):
    # The second, third and fourth have 5 citations to an article, spread in different ways.
    cited = [[9] * 12, [5] * 13, [0, 10] * 7, [1, 3, 11] * 7, [2] * 12, [50] * 11]
    rows = by("journal_id", evaluated(Method(db, cohort(*cited))))
    columns = ("rank", "ranked_journals_count", "quartile", "quartile_best", "quartile_worst")
    assert {id_: pick(row, *columns) for id_, row in rows.items()} == {
        "S1": (1, 5, 1, 1, 1),
        "S2": (2, 5, 2, 2, 2),  # an interval without width stays in the tie
        "S3": (2, 5, 2, 2, 4),
        "S4": (2, 5, 2, 2, 4),
        "S5": (5, 5, 4, 4, 4),
        "S6": (None,) * 5,
    }


def test_a_fifth_of_the_rows_is_enough_and_the_largest_category_always_is(db):
    fields = {1: [1] * 10 + [2] * 3 + [3] * 2, 2: [*range(9, 15)] * 2}
    works = [
        work(100 * journal + n, 2019 + n % 2, journal, primary_topic=topic(field, field=field))
        for journal, own in fields.items()
        for n, field in enumerate(own)
    ]
    columns = ("journal_id", "category_id", "is_main_category", "rank", "quartile")
    assert sorted(pick(row, *columns) for row in records(evaluated(Method(db, works)))) == [
        ("S1", "Field 1", 1, 1, None),  # alone in a category, it has no quartile
        ("S1", "Field 2", 0, 1, None),
        ("S2", "Field 9", 1, 1, None),
    ]


def test_against_baselines_the_scores_stand_and_the_ranks_are_null(db):
    works = cohort([*range(12)], [*range(3, 20)], [7] * 12)
    works.append(work(900, journal=3, primary_topic=topic(2, field=2)))
    whole = Method(db, works)
    file = exported(whole, "field", only="category_id = 'Field 1'")
    alone = by("journal_id", evaluated(Method(db, works[:12] + works[-13:], baselines=file)))
    scores = ("mncs", "mncs_lower", "mncs_upper", "pp_top_10pct")
    ranks = ("rank", "ranked_journals_count", "quartile", "quartile_best", "quartile_worst")
    assert pick(alone["S1"], *scores) == pick(by("journal_id", evaluated(whole))["S1"], *scores)
    assert pick(alone["S1"], *ranks, "unranked_reason") == (*[None] * 5, "baselines")
    assert pick(alone["S3"], *scores, "unranked_reason") == (*[None] * 4, "no_score")


def test_recent_years_and_incomplete_windows_are_provisional(db):
    periods = Periods((2,), 2026, date(2026, 6, 30))
    years = range(2009, 2027)
    all_time, window = (evaluation.provisional_years(db, years, s, periods) for s in periods.spans)
    assert all_time == [2024, 2025, 2026]
    assert window == [2009, 2010, 2024, 2025, 2026]
