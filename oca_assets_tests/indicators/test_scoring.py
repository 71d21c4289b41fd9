"""The scoring routine, on any units and weights, against exact fractions."""

from collections import defaultdict
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oca_assets.core.database import records
from oca_assets.core.sql import Sql
from oca_assets.indicators.scoring import score_units
from oca_assets.schema.columns import Periods

TYPES = {"unit": "INTEGER", "part": "DOUBLE", "score_all_time": "DOUBLE"} | {
    "top_10pct_all_time_weight": "DOUBLE",
    "member": "INTEGER",
}
FIGURES = {"mncs_all_time": (2, 1), "pp_top_10pct_all_time": (3, 100)}  # a row's field, and a scale
ROWS = st.lists(
    st.tuples(
        st.integers(0, 3),
        st.none() | st.integers(1, 5000).map(lambda authors: 1 / authors),
        st.sampled_from([0.0, 1.0, 1 / 3, None]) | st.floats(0, 1e4),
        st.sampled_from([0.0, 0.0, 0.25, 1.0]),
    ),
    max_size=30,
)


def scored(db, numbered, **options):
    given = db.from_records((dict(zip(TYPES, (*r, n), strict=True)) for n, r in numbered), TYPES)
    countings = {"": Sql("1"), "fractional_": Sql("part")}
    found = score_units(db, given, ["unit"], Periods(()).spans, countings=countings, **options)
    return {row["unit"]: row for row in records(found)}


@settings(max_examples=25)
@given(ROWS)
def test_a_figure_is_the_weighted_mean_and_lies_in_an_interval_within_its_rows(db, rows):
    found, by_unit = scored(db, enumerate(rows)), defaultdict(list)
    for row in rows:
        by_unit[row[0]].append(row)
    assert found.keys() == by_unit.keys()
    for unit, own in by_unit.items():
        for name, (field, scale) in FIGURES.items():
            for prefix in ("", "fractional_"):
                pairs = [(r[field], r[1] if prefix else 1) for r in own if r[1] or not prefix]
                ends = (found[unit][prefix + name + end] for end in ("_lower", "", "_upper"))
                lower, figure, upper = ends
                values = [value for value, _ in pairs]
                if not pairs or None in values:  # a part never passes for the whole
                    assert lower is figure is upper is None
                    continue
                total = sum(Fraction(value) * Fraction(weight) for value, weight in pairs)
                mean = scale * total / sum(Fraction(weight) for _, weight in pairs)
                assert figure == pytest.approx(float(mean), rel=1e-12, abs=1e-10)
                assert lower <= figure <= upper
                margin = 1e-3 * (1 + scale * max(values))
                assert (
                    scale * min(values) - margin <= lower <= upper <= scale * max(values) + margin
                )


def test_each_way_of_counting_needs_its_own_number_of_rows_for_an_interval(db):
    # Unit 0 has two rows, unit 1 has three of which two have a part, and unit 2 three with a part.
    parts = {0: [1, 1], 1: [1, 1, None], 2: [1, 1, 1]}
    rows = [(unit, part, n, 0) for unit, own in parts.items() for n, part in enumerate(own)]
    found = scored(db, enumerate(rows), fewest_resampled=3)
    upper = {
        unit: (row["mncs_all_time_upper"], row["fractional_mncs_all_time_upper"])
        for unit, row in found.items()
    }
    assert upper == {0: (None, None), 1: (2, None), 2: (2, 2)}
    assert found[0]["mncs_all_time"] == 0.5


@settings(max_examples=15)
@given(ROWS, st.randoms())
def test_a_unit_scores_the_same_in_any_order_and_beside_any_others(db, rows, random):
    numbered = list(enumerate(rows))
    together = scored(db, numbered)
    random.shuffle(numbered)
    some = scored(db, [(n, row) for n, row in numbered if row[0] % 2])
    assert some == {unit: row for unit, row in together.items() if unit % 2}
