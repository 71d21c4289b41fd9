"""What is unknown is null, and an institution has its descendants' outputs on every side."""

import pytest

from oca_assets.core.database import records
from oca_assets_tests.support.commands import catalog, oca, value
from oca_assets_tests.support.inputs import work
from oca_assets_tests.support.method import by, pick, short
from oca_assets_tests.support.observatory import Observatory, by_, institution

UNIVERSITY, HOSPITAL, ABROAD = institution(1, "BR"), institution(2, "BR", 1), institution(3, "CL")


def test_a_university_has_its_hospitals_parts_and_partners(db):
    works = [
        work(1, cited=9, authorships=[by_(1, HOSPITAL), by_(2, ABROAD)]),
        work(2, cited=3, authorships=[by_(1, HOSPITAL, UNIVERSITY), by_(3)]),
        work(3, cited=0, authorships=[by_(4, UNIVERSITY)]),
    ]
    found = Observatory(db, works)
    rows = by("entity_id", found.entity_metrics.filter("entity_type = 'institution'"))
    figures = ("fractional_count", "fractional_mncs_all_time")
    assert pick(rows["I1"], *figures) == pytest.approx((2, (9 / 2 + 3 / 2) / 4 / 2))
    assert pick(rows["I2"], *figures) == pytest.approx((3 / 4, (9 / 2 + 3 / 4) / 4 / (3 / 4)))
    assert found.check_world().passed

    pairs = found.collaborations.filter("entity_type IN ('country', 'institution')")
    pairs = pairs.filter("partner_type IN ('country', 'institution')")
    shared = {
        (short(r["entity_id"]), short(r["partner_id"])): r["outputs_count"] for r in records(pairs)
    }
    assert shared == {(other, one): count for (one, other), count in shared.items()}
    assert (shared["BR", "I1"], shared["CL", "I1"], shared["I3", "I1"]) == (3, 1, 1)


def test_an_output_without_a_country_is_not_domestic(db):
    works = [
        work(1, authorships=[by_(1, UNIVERSITY), by_(2, ABROAD)]),
        work(2, authorships=[by_(1, UNIVERSITY)]),
        work(3, authorships=[by_(1), by_(9)]),
    ]
    rows = by("entity_id", Observatory(db, works).entity_metrics.filter("entity_type = 'author'"))
    figures = ("international_count", "international_pct", "mentioned_outputs_count")
    assert (pick(rows["A1"], *figures), pick(rows["A9"], *figures)) == ((1, 50, None), (None,) * 3)


def test_no_interval_stands_beside_an_unknown_score(demo):
    for table in ("entity_metrics", "journal_scores"):
        rows = catalog(demo, f"FROM {table} WHERE publication_year = 2026")
        assert any(row["mncs_all_time_upper"] for row in rows)
        windows = [name for name in rows[0] if "window" in name and "complete" not in name]
        assert {row[name] for row in rows for name in windows} == {None}
    said = oca("explain", "BR", "--year", 2026, "--span", "window_2y", "--home", demo).out
    assert "no year of window_2y is in the data" in said
    assert "That needs a countable work" not in said


def test_no_impact_is_zero_for_want_of_journals_that_cite(demo):
    query = "SELECT list(DISTINCT citing_year ORDER BY citing_year) FROM journal_indicators"
    # A citing journal needs an output in each of four years, and the demo's start in 2018.
    assert value(demo, f"{query} WHERE source_normalised_impact NOT NULL") == [*range(2021, 2027)]


def test_nobody_leads_without_a_top_weight(demo):
    assert value(demo, "SELECT min(top_10pct_weight) FROM topic_leaders") > 0
