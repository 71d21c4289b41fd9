"""`oca evaluate` and `home.evaluate`."""

import csv
from pathlib import Path

import openpyxl
import pytest

from oca_assets import OcaError, open_home
from oca_assets.analysis.years import find_years
from oca_assets.core.database import records
from oca_assets.publishing.words import ENGLISH
from oca_assets_tests.analysis.conftest import FORMULA
from oca_assets_tests.support import evaluation_reference as plain
from oca_assets_tests.support.commands import catalog, oca, small_run
from oca_assets_tests.support.inputs import URL, write_snapshot
from oca_assets_tests.support.reference import journal_of


def evaluate(home, *more, years="2022-2024", out="out.csv", status=0):
    result = oca("evaluate", "--home", home, "--years", years, "--out", out, *more, status=status)
    return result.err if status else result.out


def summary(path):
    """The text above the table, and the table's rows."""
    rows = list(openpyxl.load_workbook(path).worksheets[0].values)
    start = next(n for n, row in enumerate(rows) if row[0] == "Journal")
    header = [name.replace("-\n", "-").replace("\n", " ") for name in rows[start]]
    above = " ".join(row[0] or "" for row in rows[:start])
    return above, [dict(zip(header, row, strict=True)) for row in rows[start + 1 :]]


def test_the_csv_lists_the_scielo_journals_ranked_among_all(period_home, period_works):
    said = evaluate(period_home)
    with open("out.csv", newline="") as file:
        rows = {(r["journal_id"], r["category_openalex_id"]): r for r in csv.DictReader(file)}
    expected = plain.evaluation(plain.units(period_works, range(2022, 2025), "field"))
    assert [journal for journal, _ in rows] == [f"{URL}S{n}" for n in (3, 1, 5)]
    for key, row in rows.items():
        found = {name: float(row[name]) if row[name] else None for name in expected[key]}
        assert found == pytest.approx(expected[key])
    third, first, fifth = rows.values()
    assert (third["rank"], third["ranked_journals_count"]) == ("2", "4")
    assert third["journal_title"] == f"'{FORMULA}"
    assert float(first["coverage_pct"]) == pytest.approx(100 * 2 / 3)  # over both collections
    assert (fifth["unranked_reason"], fifth["is_provisional"]) == ("too_few_publications", "1")
    assert "SciELO journals: 3, 2 ranked, 1 with too few articles" in said
    assert "No figures for Revista 9: none of its SciELO articles was found" in said


def test_the_workbook_says_how_sure_each_quartile_is_and_why_there_is_none(period_home):
    with open_home(period_home) as home:
        found = home.evaluate((2022, 2025), all_journals=True)
        rows = records(found.rows)
        found.write("a.xlsx")
    evaluate(period_home, "--all-journals", years="2022–2025", out="b.XLSX")
    assert Path("a.xlsx").read_bytes() == Path("b.XLSX").read_bytes()

    above, shown = summary("a.xlsx")
    assert "provisional: the works of 2024 and 2025" in above
    assert "no articles of 2025" in above
    assert [row["Journal"] for row in shown] == [
        *("Journal 4", FORMULA, "Journal 2", "Journal 1", "Journal 5", "Revista 9")
    ]
    for line, row in zip(shown[:4], rows, strict=False):
        assert [line[name] for name in ("MNCS", "MNCS from", "MNCS to")] == pytest.approx(
            [row[name] for name in ("mncs", "mncs_lower", "mncs_upper")]
        )
        quartiles = (row["quartile"], row["quartile_best"], row["quartile_worst"])
        assert line["Quartile"] == ENGLISH.quartile(*quartiles)
    assert [shown[3][name] for name in ("Field", "In top 10%", "Top 10% to")] == [
        "Field 1",
        0,
        None,
    ]
    alone, absent = shown[4:]
    assert (alone["Quartile"], alone["MNCS from"]) == ("Not ranked", None)
    assert alone["Notes"] == (
        "Too few articles: 12 are needed. It has articles in 1 of the 3 years. New: its first "
        "articles are of 2023. It seems to have ceased: its last articles are of 2023."
    )
    assert "none of its SciELO articles was found" in absent["Notes"]
    assert "Not found in OpenAlex: 1 of its 3" in shown[3]["Notes"]

    book = openpyxl.load_workbook("a.xlsx")
    assert book.sheetnames == [
        "Summary",
        "Profile",
        "Trend",
        "Detail",
        "By year",
        "Method",
        "Release",
    ]
    assert not any(cell.data_type == "f" for sheet in book for row in sheet.rows for cell in row)
    header, *detail = book["Detail"].values
    assert (list(header), len(detail)) == (list(rows[0]), 5)
    assert set(header) <= {term for term, _ in book["Method"].values}
    assert dict(book["Release"].values)["OpenAlex release"] == "2026-06-30"


def test_the_citation_indicators_are_the_last_years_and_the_graphs_scores_are_pooled(demo):
    evaluate(demo, years="2021-2023", out="a.xlsx")
    row = next(row for row in summary("a.xlsx")[1] if row["ISSN"] == "0000-004X")
    its = f"journal_id = '{URL}S9900004'"
    (last,) = catalog(demo, f"FROM journal_indicators WHERE {its} AND citing_year = 2023")
    assert row["2-year impact 2023"] == pytest.approx(last["impact_2y"])
    years = catalog(
        demo,
        "SELECT *, journal_publications_count AS n, mncs_without_self AS mean"
        f" FROM journal_graph_scores WHERE {its} AND category_level = 'field'"
        " AND publication_year BETWEEN 2021 AND 2023",
    )
    assert row["All-time MNCS without self-citations"] == pytest.approx(
        sum(year["n"] * year["mean"] for year in years) / row["Articles"]
    )
    own, received = (sum(year[n] for year in years) for n in ("self_links_count", "links_count"))
    assert row["Self-citations, whole period"] == pytest.approx(100 * own / received)


@pytest.mark.slow
def test_against_baselines_a_journal_keeps_its_scores_and_gets_no_rank(period_home, period_works):
    oca("export", "--home", period_home, "--out", "published")
    own = [work for work in period_works if journal_of(work) == f"{URL}S3"]
    baselines = ("--baselines", "published/baselines.parquet")
    oca(*small_run("alone", write_snapshot("s", own), *baselines, years=(2022, 2024)))
    assert "There are no ranks" in evaluate("alone", out="alone.xlsx")
    above, (row,) = summary("alone.xlsx")
    whole = plain.units(period_works, range(2022, 2025), "field")[f"{URL}S3"]
    assert row["MNCS"] == pytest.approx(float(whole.mncs))
    assert (row["Quartile"], row["Rank"], row["Out of"]) == ("Not ranked", None, None)
    assert "ranked among" not in above


@pytest.mark.parametrize(
    ("quartiles", "text"),
    [((1, 1, 1), "Q1"), ((1, 1, 2), "Q1, could be Q2"), ((2, 1, 4), "Q2, could be Q1, Q3 or Q4")],
)
def test_a_quartile_in_words(quartiles, text):
    assert ENGLISH.quartile(*quartiles) == text


def test_mistakes_get_one_line_and_nothing_is_overwritten(period_home):
    def refused(*more, **options):
        (line,) = evaluate(period_home, *more, status=1, **options).splitlines()
        return line

    assert "for 2019 to 2021, only for 2022 to 2026" in refused(years="2019-2023")
    assert "no journal articles of 2025 and 2026" in refused(years="2025-2026")
    assert "by topic, only by field" in refused("--level", "topic")
    assert "the span is one of all_time, window_2y" in refused("--span", "2y")
    assert "for the articles of 2026" in refused("--span", "window_2y", years="2024-2026")
    assert "ends in .csv or .xlsx" in refused(out="out.xls")
    assert not list(Path().iterdir())
    Path("out.csv").write_text("mine")
    assert "move or delete it" in refused()
    assert Path("out.csv").read_text() == "mine"


def test_years_are_read_as_people_give_them():
    forms = ["2020-2023", " 2020 – 2023", "2020:2023", (2020, 2023), range(2020, 2024)]
    assert {find_years(form) for form in [*forms, [2021, 2020, 2023, 2022]]} == {range(2020, 2024)}
    assert {find_years(form) for form in (2021, "2021", 2021.0, [2021])} == {range(2021, 2022)}
    for wrong in ("2023-2020", "2020-23", "2020,2023", [2020, 2023], [], "", 21, ["2020-2023"]):
        with pytest.raises(OcaError):
            find_years(wrong)
