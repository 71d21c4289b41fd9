"""`oca explain` over several years, and for countries and institutions."""

import re
import shutil
import tarfile
from pathlib import Path

import pytest

from oca_assets import OcaError, open_home
from oca_assets.core.text import short
from oca_assets_tests.analysis.conftest import FORMULA
from oca_assets_tests.support import evaluation_reference as plain
from oca_assets_tests.support.commands import catalog, oca
from oca_assets_tests.support.inputs import URL


def test_a_range_of_years_arrives_at_the_evaluation(period_home, period_works):
    unit = plain.units(period_works, range(2022, 2025), "field")[f"{URL}S1"]
    text = oca("explain", "ISSN 0000-0001", "--years", "2022-2025", "--home", period_home).out
    assert text.startswith("Journal 1 (S1), 2022 to 2025, by field")
    assert f"/ 12 works = {float(unit.mncs):.4f} (as evaluated)" in text
    assert "Field 1 (100% of its works): 4 of 4: Q4" in text
    assert "BUT" not in text
    # None of its works is in the top 10%, which is no certainty.
    assert re.search(r"MNCS .*; 95% interval .*\n.* 12 works = 0.0000 \(as evaluated\)\n", text)
    assert re.search(r"W102 +https://doi.org/10.1/w102 +2024 +Field 1 +4 +Work 102", text)
    by_type, others = text.split("Left out for their type")[1].split("for other reasons")
    assert set(re.findall(r"W60\d", by_type)) == {"W601", "W602", "W603"}
    assert re.search("W601 +its type is book-review +A review of dengue", by_type)
    assert re.search("W605 +it is in the expansion pack", others)


def test_no_rank_is_given_that_evaluate_would_refuse(period_home):
    window = ("--span", "window_2y", "--home", period_home)
    text = oca("explain", "S3", "--years", "2022-2026", *window).out
    assert text.startswith(f"{FORMULA} (S3)")  # its title of 2024
    assert (
        "not taken together, as no year of window_2y is in the data for the articles of 2026"
        in text
    )
    assert "Its rank" not in text


def test_one_year_has_its_own_works_and_journals_without_figures_are_found(period_home):
    with open_home(period_home) as home:
        one = home.explain("S1", 2022)
        assert [(short(item.id), item.reason) for item in one.left_out] == [
            ("scielo:C", "not_in_openalex"),
            ("W601", "type"),
        ]
        assert home.explain("S1", years=2022).scores.mncs.value == one.scores.mncs.value
        reviews = home.explain("journal 6", years=(2022, 2023))
        assert (reviews.works, reviews.scores) == ([], None)
        assert [item.work_type for item in reviews.left_out] == ["book-review"]
        unknown = home.explain("revista 9", 2023)
        assert (unknown.journal_id, unknown.left_out[0].reason) == ("0000-0009", "not_in_openalex")
        for subject in ("Brazil", "I1"):
            with pytest.raises(OcaError, match="need `oca run --observatory`"):
                home.explain(subject, 2022)


@pytest.mark.slow
def test_a_journal_is_explained_without_the_scan(period_home):
    shutil.copytree(period_home, "copy", ignore=shutil.ignore_patterns("cache"))
    text = oca("explain", "S1", "--year", 2023, "--home", "copy").out
    assert text == oca("explain", "S1", "--year", 2023, "--home", period_home).out

    for file in Path("copy").rglob("*.parquet"):
        if "journal_works" in str(file):
            file.unlink()
    text = oca("explain", "S1", "--year", 2023, "--home", "copy").out
    assert "The home lacks journal_works" in text
    assert "The study numbered A" in text
    said = oca("evaluate", "--years", 2023, "--home", "copy", "--out", "a.csv").out
    assert "Retracted articles could not be counted" in said


@pytest.mark.slow
def test_a_home_of_format_1_is_evaluated_and_explained():
    with tarfile.open(Path(__file__).parents[1] / "storage/format-1-home.tar.xz") as archive:
        archive.extractall(filter="data")
    with open_home("home") as home:
        journal = home.explain("S1", "2020-2021")
        assert journal.scores.mncs.agrees
        assert journal.ranks[0]["ranked_journals_count"] == 2
        assert all(work.title for work in journal.works)
        assert not any(item.reason == "type" for item in journal.left_out)
        assert home.explain("BR", 2020).total.ratios["mncs"].checked.agrees


@pytest.mark.parametrize("kind", ["country", "institution"])
def test_an_entity_is_worked_out_again_from_its_outputs(demo, kind):
    first, second = catalog(
        demo,
        f"""
        FROM entity_metrics WHERE entity_type = '{kind}' AND publication_year IN (2020, 2021)
        ORDER BY sum(fractional_count) OVER (PARTITION BY entity_id) DESC, publication_year LIMIT 2
        """,
    )
    with open_home(demo) as home:
        found = home.explain(first["entity_id"], "2020-2021", span="window_2y")
        assert len(found.outputs) == first["outputs_count"] + second["outputs_count"]
    for year, published in zip(found.years, (first, second), strict=True):
        assert all(ratio.checked.agrees for ratio in year.ratios.values() if ratio.checked)
        assert year.ratios["fractional_mncs"].value == pytest.approx(
            published["fractional_mncs_window_2y"]
        )
    weights = [row["fractional_scored_count"] for row in (first, second)]
    total = sum(
        r["fractional_mncs_window_2y"] * r["fractional_scored_count"] for r in (first, second)
    )
    assert found.total.ratios["fractional_mncs"].value == pytest.approx(total / sum(weights))


@pytest.mark.slow
def test_countries_and_institutions_are_found_by_any_id_or_name(demo):
    (known,) = catalog(
        demo,
        "FROM entity_metrics WHERE entity_type = 'institution' AND publication_year = 2021"
        " AND ror IS NOT NULL ORDER BY outputs_count DESC, entity_id LIMIT 1",
    )
    id_, ror = known["entity_id"], known["ror"]
    with open_home(demo) as home:
        for subject in ("bra", "Brasil"):
            assert home.explain(subject, 2021).entity_id == "BR"
        for subject in (ror.rpartition("/")[2], known["entity_name"].upper()):
            assert home.explain(subject, 2021).entity_id == id_
        with pytest.raises(OcaError, match=r"\d+ institutions match 'synthetic'; name one by"):
            home.explain("synthetic", 2021, kind="institution")
        with pytest.raises(OcaError, match=r"Tuvalu \(TV\) has no outputs of 2021"):
            home.explain("tuvalu", 2021)
    text = oca("explain", short(id_), "--year", 2021, "--home", demo).out
    assert f"= {known['fractional_mncs_all_time']:.4f} (as published)" in text
    assert f"and {known['outputs_count'] - 12:,} more" in text
