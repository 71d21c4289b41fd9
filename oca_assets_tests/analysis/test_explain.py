"""`oca explain`."""

import csv
import re

import pytest

from oca_assets.storage.results import Results
from oca_assets_tests.support.commands import catalog, oca, small_run, value
from oca_assets_tests.support.inputs import URL, small_world, work, write_snapshot


@pytest.mark.parametrize(("level", "span"), [("field", "all_time"), ("topic", "window_3y")])
def test_explain_arrives_at_the_published_figures(demo, level, span):
    text = oca(
        "explain",
        "S9900004",
        "--year",
        2021,
        "--level",
        level,
        "--span",
        span,
        "--all",
        "--home",
        demo,
    ).out
    its = (
        f"WHERE journal_id = '{URL}S9900004' AND publication_year = 2021 AND category_level = "
        f"'{level}'"
    )
    suffix = "" if span == "all_time" else f"_{span}"
    cohorts = catalog(demo, f"FROM metrics {its}")
    assert len(cohorts) > 1
    for row in cohorts:
        section = text.split(f"({row['category_openalex_id'].removeprefix(URL)})\n")[1].replace(
            ",", ""
        )
        (total, size), (own_total, own_size) = (
            map(int, pair) for pair in re.findall(r"(\d+) citations / (\d+) works", section)[:2]
        )
        impact = row[f"journal_impact_cohort{suffix}"]
        assert (own_total / own_size) / (total / size) == pytest.approx(impact)
        assert f"= {impact:.4f} (as published)" in section
        assert (
            f"cited {row[f'top_10pct_{span}_citations_threshold']} or more: 100 × "
            f"{row[f'top_10pct_{span}_publications_count']} /" in section
        )
    assert (
        f"works = {value(demo, f'SELECT mncs_{span} FROM journal_scores {its}'):.4f} (as published)"
        in text
    )
    assert len(re.findall(r"^  W\d+ +https://doi", text, re.M)) == sum(
        row["journal_publications_count"] for row in cohorts
    )
    unmatched = catalog(
        demo, "FROM unmatched_scielo WHERE publication_year = 2021 AND '0000-004X' IN journal_issns"
    )
    assert unmatched
    assert all(
        re.search(f"{row['work_id']} +unmatched: {row['reason']}", text) for row in unmatched
    )
    assert "BUT" not in text


@pytest.mark.slow
def test_a_journal_is_found_by_issn_id_or_part_of_its_title(demo):
    def heading(subject, status=0):
        result = oca(
            "explain", subject, "--year", 2024, "--span", "window_2y", "--home", demo, status=status
        )
        return result.err or result.out

    title = value(
        demo, f"SELECT min(journal_title) FROM metrics WHERE journal_id = '{URL}S9900004'"
    )
    assert (
        len({heading(s) for s in ("0000-004x", "0000004X", f"{URL}S9900004", title[10:].upper())})
        == 1
    )
    assert "not complete" in heading("S9900004")
    assert re.search(
        r"\d+ journals match 'medicine'; name one by its id: S99", heading("medicine", 1)
    )
    assert "no journal" in heading("x' OR '1'='1", 1)


@pytest.mark.slow
def test_explain_follows_one_article_and_notices_a_wrong_figure(monkeypatch):
    snapshot, dump = small_world()
    oca(*small_run("home", snapshot, "--scielo", dump))

    def explain(subject, *more, status=0):
        result = oca("explain", subject, "--home", "home", *more, status=status)
        return result.out or result.err

    text = explain("https://doi.org/10.1/W8")
    assert text == explain("scielo:A") == explain("W4")
    assert "A:scl + A:spa, joined by doi" in text
    assert "Counts as W4 for Journal 1 (S1) in 2020, with 12 citations" in text
    assert "Unmatched as no_doi" in explain("scielo:C")
    assert "W7 belongs to no SciELO article" in explain("10.1/w7")
    assert "W3 is a live work, but in no row" in explain("10.1/w3")
    assert "neither a SciELO article nor" in explain("10.1/none", status=1)

    def rows(results, table, *more, stored=Results.rows, **named):
        """As if a bug had stored a wrong impact, under a right checksum."""
        found = stored(results, table, *more, **named)
        wrong = "* REPLACE (journal_impact_cohort + 1 AS journal_impact_cohort)"
        return found.select(wrong) if table.name == "metrics" else found

    monkeypatch.setattr(Results, "rows", rows)
    assert "IS PUBLISHED" in explain("S1", "--year", 2020)


@pytest.mark.slow
def test_a_window_without_data_is_explained_and_compared_as_having_no_scores():
    works = [work(n, cited=n, updated_date="2020-03-01") for n in range(1, 4)]
    oca(*small_run("home", write_snapshot("s", works, date="2020-06-30")))
    options = ("--year", 2020, "--span", "window_2y")
    text = oca("explain", "S1", *options, "--home", "home").out
    assert "No year of this window is in the data" in text
    assert "MNCS" not in text
    assert "so it has no score" in oca("explain", "W2", *options, "--home", "home").out
    oca("diff", "home", "home", *options, "--out", "changes.csv")
    with open("changes.csv", newline="") as file:
        (row,) = csv.DictReader(file)
    assert [row[name] for name in ("new_count", "new_mncs", "from_works")] == ["3", "", ""]
