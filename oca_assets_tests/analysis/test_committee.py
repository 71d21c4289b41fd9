"""A committee's whole job: its journals, its categories, its criteria and its language."""

import csv
import re
from pathlib import Path

import openpyxl
import pytest

from oca_assets import OcaError, open_home
from oca_assets.core.database import records
from oca_assets.publishing.words import ENGLISH, Words
from oca_assets.schema.evaluation import COLUMNS
from oca_assets_tests.support import evaluation_reference as plain
from oca_assets_tests.support.commands import oca, small_run
from oca_assets_tests.support.inputs import URL, record, topic, work, write, write_snapshot

pytestmark = pytest.mark.slow

YEARS = range(2020, 2023)
# Journal 6 is new, 7 has ceased, 8 has a gap, and 9 has one at the period's start.
WORKS = [
    *(
        work(
            100 * j + n,
            2020 + n % 3,
            j,
            j * (n % 4),
            primary_topic=topic(1 + j % 2, field=1 + j % 2),
        )
        for j in range(1, 6)
        for n in range(12)
    ),
    *(work(600 + year % 100, year, 6) for year in (2021, 2022)),
    work(700, 2020, 7),
    *(work(800 + year % 100, year, 8) for year in (2020, 2022)),
    *(work(900 + year % 100, year, 9) for year in (2015, 2021, 2022)),
    work(1000, 2015, 10),
]


def article(pid, doi, journal, year, language, collection="scl", country="BR", area=None):
    document = record(pid, doi, year=year, journal=journal, collection=collection, v40=language)
    document["title"] |= {"v310": [{"_": country}], "v441": [{"_": area}]}
    return document


@pytest.fixture(scope="session")
def committee_home(tmp_path_factory):
    folder, health = tmp_path_factory.mktemp("committee"), "Health Sciences"
    dump = [
        article("A", "10.1/w100", 1, 2020, "pt", area=health),
        article("B", "10.1/w102", 1, 2022, "en", area=health),
        article("C", "10.1/lost", 1, 2022, "pt", area=health),
        article("D", "10.1/w200", 2, 2020, "es", "chl", "CL", "Engineering"),
        article("E", "10.1/w300", 3, 2020, "en", "spa", "BR"),
        article("F", None, 20, 2021, "en", area=health),  # of a journal that OpenAlex lacks
    ]
    listed = write(folder / "j.csv", "issn,is_scopus,rank\n0000-0001 1111-1111,1,A1")
    inputs = ("--scielo", write(folder / "d.jsonl", dump), "--journals", listed)
    oca(
        *small_run(
            folder / "home", write_snapshot(folder / "s", WORKS), *inputs, years=(2020, 2022)
        )
    )
    return folder / "home"


@pytest.fixture
def home(committee_home):
    with open_home(committee_home) as opened:
        yield opened


def numbers(found):
    listed = {int(row["journal_id"].rpartition("S")[2]) for row in records(found.rows)}
    return sorted(listed), [journal.issn for journal in found.absent]


def table(path, sheet):
    """The rows under a sheet's header, which is the row after the last empty first cell."""
    rows = list(openpyxl.load_workbook(path)[sheet].values)
    start = next(n for n, row in enumerate(rows) if row[0] is None) + 1
    header = [name.replace("\n", " ") for name in rows[start]]
    return [dict(zip(header, row, strict=True)) for row in rows[start + 1 :]]


def test_a_collection_or_a_country_chooses_who_is_listed_and_changes_no_rank(home):
    everyone = {r["journal_id"]: r for r in records(home.evaluate(YEARS).rows)}
    brazil = home.evaluate(YEARS, collection="SCL")
    assert numbers(brazil) == ([1], ["0000-0020"])
    assert records(brazil.rows) == [everyone[f"{URL}S1"]]
    assert numbers(home.evaluate(YEARS, country="Brasil")) == ([1, 3], ["0000-0020"])
    assert numbers(home.evaluate(YEARS, collection=["spa", "chl"], country="cl")) == ([2], [])
    for wrong, message in (
        ({"collection": "br"}, "choose from chl, scl, spa"),
        ({"country": "Atlantis"}, "is no country"),
        ({"collection": "scl", "country": "CL"}, "no journal of 2020 to 2022 is among those"),
    ):
        with pytest.raises(OcaError, match=message):
            home.evaluate(YEARS, **wrong)


def test_a_row_has_all_issns_the_workbooks_columns_and_the_pooled_profile(home):
    (row,) = records(home.evaluate(YEARS, collection="scl").rows)
    assert row["journal_issns"] == ["0000-0001", "1111-1111"]
    assert (row["is_scopus"], row["workbook_rank"], row["rank"]) == (1, "A1", 3)
    assert (row["articles_count"], row["english_pct"]) == (3, pytest.approx(100 / 3))
    assert row["english_pct_change"] == 50


def test_a_list_ranks_within_its_categories_and_reports_every_other_line(committee_home):
    lines = [
        "11111111;Saúde;A",
        "2;saude;B",
        "S3;SAUDE;=C",
        "0000 0004;Saúde;D",
        "0000-0004;Outra;E",
    ]
    lines += [
        "0000-0005;;F",
        "0000-0020;Saúde;G",
        "0000-0010;Saúde;H",
        "1234-5679;Saúde;I",
        ";Saúde;J",
    ]
    listed = write("l.csv", "\n".join(["ISSN;Categoria;Rank", *lines]))
    said = oca(
        "evaluate",
        "--home",
        committee_home,
        "--years",
        "2020-2022",
        "--list",
        listed,
        "--out",
        "o.csv",
    ).out
    with open("o.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    units = plain.units(WORKS, YEARS, "field")
    in_order = sorted(range(1, 5), key=lambda n: -units[f"{URL}S{n}"].mncs)
    names = ("journal_id", "category_id", "rank", "ranked_journals_count", "quartile", "list_rank")
    passed = dict(enumerate(("A", "B", "'=C", "D"), 1))
    assert [tuple(row[name] for name in names) for row in rows] == [
        (f"{URL}S4", "Outra", "1", "1", "", "E"),
        *(
            (f"{URL}S{n}", "Saúde", f"{r}", "4", f"{r}", passed[n])
            for r, n in enumerate(in_order, 1)
        ),
        (f"{URL}S5", "", "", "", "", "F"),
    ]
    assert rows[-1]["unranked_reason"] == "no_category"
    for row in rows:
        assert float(row["mncs"]) == pytest.approx(float(units[row["journal_id"]].mncs))
    assert re.findall(r"Line (\d+) .*: (.*)\.", said) == [
        ("10", "no journal in the data has this ISSN or id"),
        ("11", "it has no ISSN or id that can be read"),
    ]
    assert "No figures for Journal 10: it has no counted articles of these years" in said
    assert "No figures for Revista 20: none of its SciELO articles was found" in said


def test_the_notes_tell_new_from_ceased_and_from_gaps(home):
    home.evaluate(YEARS, journal_list=write("l.txt", "S6\nS7\nS8\nS9")).write("a.xlsx")
    notes = {row["Journal"]: row["Notes"].split("years. ")[1] for row in table("a.xlsx", "Summary")}
    assert notes == {
        "Journal 6": "New: its first articles are of 2021.",
        "Journal 7": "It seems to have ceased: its last articles are of 2020.",
        "Journal 8": "Gaps: it has no articles of 2021.",
        "Journal 9": "Gaps: it has no articles of 2020.",
    }


CRITERIA = """\
column;minimum;maximum;subject_area
english_pct;0;;
english_pct;33,34;;Ciências da Saúde
median_days_to_acceptance;;180
journal_publications_count;12;12
"""


def test_each_criterion_is_marked_beside_its_value(home):
    found = home.evaluate(YEARS, criteria=write("c.csv", CRITERIA))
    found.write("a.xlsx")
    names = ("Journal", "Criterion", "For the area", "Value", "Result")
    rows = [tuple(row[name] for name in names) for row in table("a.xlsx", "Criteria")]
    assert [row for row in rows if row[1] == "In English"] == [
        ("Journal 1", "In English", "Ciências da Saúde", pytest.approx(100 / 3), "Not met"),
        ("Journal 2", "In English", None, 0, "Met"),
        ("Journal 3", "In English", "Its area is not known", 100, "Unknown"),
        ("Revista 20", "In English", "Ciências da Saúde", 100, "Met"),
    ]
    assert {row[3:] for row in rows if row[1] == "Days to acceptance (median)"} == {
        (None, "Unknown")
    }
    assert [row[4] for row in rows if row[1] == "Articles"] == ["Met", "Met", "Met", "Unknown"]
    cells = [cell for row in openpyxl.load_workbook("a.xlsx")["Criteria"].rows for cell in row]
    assert {cell.number_format for cell in cells if cell.value == 33.34} == {'0.00"%"'}
    first = records(found.rows.filter(f"journal_id = '{URL}S1'"))[0]
    assert (first["english_pct_min_0"], first["english_pct_min_33_34_ciencias_da_saude"]) == (
        None,
        "not_met",
    )
    with pytest.raises(OcaError, match="did you mean Health Sciences"):
        home.evaluate(YEARS, criteria=write("c.csv", "column,min,area\nmncs,1,Helth Sciences"))


def test_the_example_criteria_work_and_say_what_they_are(home):
    example = Path(__file__).parents[2] / "docs/examples/criteria.csv"
    assert "EXAMPLE" in example.read_text().splitlines()[0]
    assert len(home.evaluate(YEARS, criteria=example).criteria_columns) == 6


def test_a_workbook_in_portuguese_has_the_same_figures_and_no_english_sentence(home):
    listed = write("l.csv", "issn\n0000-0001\n0000-0007\n0000-0020\nnada")
    found = home.evaluate(YEARS, journal_list=listed, criteria=write("c.csv", CRITERIA))
    found.write("en.xlsx")
    found.write("pt.xlsx", "pt")
    english, translated = (openpyxl.load_workbook(f"{name}.xlsx") for name in ("en", "pt"))
    assert translated.sheetnames[:4] == ["Resumo", "Critérios", "Perfil", "Tendência"]

    def cells(book, kind):
        return [v for sheet in book for row in sheet.values for v in row if isinstance(v, kind)]

    assert cells(english, int | float) == cells(translated, int | float)
    assert not [text for text in cells(translated, str) if re.search(r"\b(the|of|its|and)\b", text)]
    with pytest.raises(OcaError, match="a CSV file has no language"):
        found.write("a.csv", "pt")


@pytest.mark.parametrize("language", ["pt", "es"])
def test_every_phrase_is_translated(language):
    def names(phrases):
        flat = {key for key, value in phrases.items() if isinstance(value, str)}
        groups = ((key, own) for key, own in phrases.items() if isinstance(own, dict))
        return flat | {f"{key}.{name}" for key, own in groups for name in own}

    own = Words(language).own
    by_term = "profile_passages."  # whose names are translated too
    assert {name for name in names(ENGLISH.own) if not name.startswith(by_term)} <= names(own)
    assert set(own["columns"]) == {column.name for column in COLUMNS}
    for group in (lambda w: w["passages"].values(), lambda w: [w["profile_passages"]]):
        assert list(map(len, group(own))) == list(map(len, group(ENGLISH.own)))


def test_an_editors_workbook_has_her_articles_and_those_left_out(period_home, period_works):
    oca("explain", "0000-0001", "--years", "2022-2024", "--home", period_home, "--out", "e.xlsx")
    unit = plain.units(period_works, range(2022, 2025), "field")[f"{URL}S1"]
    *years, whole = table("e.xlsx", "Figures")
    assert [row["Year"] for row in years] == ["2022", "2023", "2024"]
    assert (whole["Articles"], whole["MNCS"]) == (12, pytest.approx(float(unit.mncs)))
    articles = table("e.xlsx", "Articles")
    assert {row["DOI"] for row in articles} == {
        f"https://doi.org/10.1/w{100 + n}" for n in range(12)
    }
    assert sum(row["Score"] for row in articles) / 12 == pytest.approx(whole["MNCS"])
    for row in articles:
        assert row["Score"] == pytest.approx(
            row["Citations"] / row["Mean of its year and category"]
        )
    assert {row["DOI"].rpartition("/")[2]: row["Why"] for row in table("e.xlsx", "Left out")} == {
        "lost": "Neither its DOI nor its title is in OpenAlex.",
        "w601": "Its type in OpenAlex does not count (book-review).",
        "w602": "Its type in OpenAlex does not count (editorial).",
        "w603": "Its type in OpenAlex does not count (letter).",
        "w605": "It is only in OpenAlex's expansion pack, whose records are less reliable.",
    }
    refused = oca("explain", "S1", "--home", period_home, "--out", "e.csv", status=1)
    assert "ends in .xlsx" in refused.err


def test_results_display_as_short_tables_even_after_the_home_is_closed(demo):
    with open_home(demo) as home:
        journal = home.explain("0000-004X", years="2020-2023", quick=True)
        shown = [journal, journal.years[0], home.explain("BR"), home.evaluate(all_journals=True)]
        shown += home.explain(journal.works[0].work_id)
    for each in shown:
        assert 3 < len(repr(each).splitlines()) < 25
        assert len(repr(each)) < 2500
        assert "<table>" in each._repr_html_()
    assert f"{journal.scores.mncs.value:.2f}" in repr(journal)


def test_a_title_stays_text_in_a_notebook(home):
    found = home.evaluate(YEARS, journal_list=write("l.csv", "issn,category\n1,<b>x</b>"))
    assert "&lt;b&gt;x" in found._repr_html_()
