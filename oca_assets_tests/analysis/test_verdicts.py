"""What a committee is told by default: retractions, coverage, quartiles and the years."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from oca_assets import open_home
from oca_assets.core.database import records
from oca_assets_tests.support.commands import catalog, oca, small_run
from oca_assets_tests.support.inputs import URL, issn_of, record, work, write, write_snapshot
from oca_assets_tests.support.method import by, pick

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group(__name__)]

# Journals 1 to 3 have twelve sound articles, cited 1, 2 and 3 times. Some are typed as reviews.
SOUND = [
    work(100 * journal + n, 2020 + n % 2, journal, journal, type="review" if n < 4 else "article")
    for journal in (1, 2, 3)
    for n in range(12)
]
RETRACTED = [
    work(1, cited=500, is_retracted=True),
    work(2, 2021, cited=500),  # with 3, one SciELO article
    work(3, 2022, cited=500, is_retracted=True),
    work(4, type="editorial", is_retracted=True),
    work(5, 2024, is_retracted=True),
    work(6, journal=4, is_retracted=True),
]
DUMP = [
    record("A", "10.1/w2", year=2021, v337=[{"l": "pt", "d": "10.1/w3"}]),
    record("B", "10.1/w100"),
    *(record(f"C{n}") for n in range(6)),
    record("D", "10.1/w6", journal=4),
    record("E", "10.1/w200", journal=2)
    | {"title": {"v400": [{"_": issn_of(2)}], "v310": [{"_": "BR"}]}},
]


def build(folder, *more, years=(2020, 2025)):
    if not Path(folder, "openalex").exists():
        write_snapshot(Path(folder, "openalex"), [*SOUND, *RETRACTED, work(7, 2025, 3)])
        write(Path(folder, "dump.jsonl"), DUMP)
        write(Path(folder, "j.csv"), "journal_id,year,Country\nS1,2020,Brasil\nS3,2020,bra\n")
    inputs = ("--scielo", Path(folder, "dump.jsonl"), "--journals", Path(folder, "j.csv"))
    return oca(
        *small_run(Path(folder, "home"), Path(folder, "openalex"), *inputs, *more, years=years)
    )


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    build(folder := tmp_path_factory.mktemp("verdicts"))
    return folder / "home"


def evaluated(home):
    with open_home(home) as opened:
        return by("journal_id", opened.evaluate("2020-2021", all_journals=True).rows)


def test_retracted_articles_are_left_out_and_counted_once(home):
    rows = evaluated(home)
    figures = ("journal_publications_count", "mncs", "rank", "retracted_count")
    assert [pick(rows[f"S{n}"], *figures) for n in (1, 2, 3)] == [
        (12, 0.5, 3, 2),
        (12, 1, 2, 0),
        (12, 1.5, 1, 0),
    ]
    said = oca("evaluate", "--home", home, "--years", "2020-2021", "--out", "a.xlsx").out
    assert "1 with retracted articles" in said
    assert "Revista 4: 1 retracted article is left out, and no other article counts" in said
    cells = " ".join(str(c) for row in openpyxl.load_workbook("a.xlsx").active.values for c in row)
    assert "2 retracted articles are left out." in cells
    assert "Scores by field, on all citations" in cells

    explained = oca("explain", "S1", "--years", "2020-2021", "--home", home).out
    assert "2 retracted articles are left out." in explained
    assert explained.count("it is retracted") == 2
    assert "not_countable: it is retracted" in oca("explain", "W2", "--home", home).out


def test_retracted_articles_that_count_are_still_told_of(monkeypatch):
    monkeypatch.setenv("OCA_EXCLUDE_RETRACTED", "0")
    build(".", years=(2020, 2021))
    assert pick(evaluated("home")["S1"], "journal_publications_count", "retracted_count") == (14, 2)
    assert "1 retracted article is counted." in oca("explain", "S1", "--home", "home").out


def test_coverage_is_of_all_articles(home):
    assert evaluated(home)["S1"]["coverage_pct"] == 100 * 2 / 8
    its = f"journal_id = '{URL}S1' AND publication_year = 2020"
    assert catalog(home, f"SELECT coverage_pct FROM coverage WHERE {its}") == [
        {"coverage_pct": pytest.approx(100 / 7)}
    ]


def test_three_journals_have_ranks_and_no_quartiles(home):
    quartiles = ("quartile", "quartile_best", "quartile_worst", "unranked_reason")
    assert {pick(row, *quartiles) for row in evaluated(home).values()} == {(None,) * 4}
    explained = oca("explain", "S3", "--years", "2020-2021", "--home", home).out
    assert "1 of 3: No quartile, which needs 4 ranked journals" in explained


def test_every_reader_starts_from_the_latest_year_that_is_not_provisional(home):
    with open_home(home) as opened:
        evaluation, explanation = opened.evaluate(), opened.explain("S1")
    assert (evaluation.years, evaluation.span) == (range(2020, 2022), "all_time")
    assert evaluation.cautions == []  # which can be read once the home is closed
    assert (explanation.year, explanation.span) == (2021, "all_time")
    oca("report", "--home", home, "--out", "site")
    scripts = "".join(Path("site/assets/report.js").read_text().replace("\\", "").split())
    assert '"start":{"year":2021,"span":"all_time","level":"field"}' in scripts


def test_a_country_has_one_form_whichever_input_gives_it(home):
    rows = catalog(home, "SELECT journal_country FROM metrics WHERE publication_year = 2020")
    assert rows == [{"journal_country": "Brazil"}] * 3


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("explain BR --level field", "scored by subfield alone"),
        ("explain BR --quick", "--quick applies only to a journal"),
        ("explain W9000000000 --quick", "--quick applies only to a journal"),
        ("explain W9000000000 --all", "leave out --all"),
        ("publish out.db --works", "--works is for a search index"),
        ("publish http://127.0.0.1:1 --year 2020 --end-year 2021", "but not both"),
        ("export --format vosviewer --level field --out x", "leave out --level"),
    ],
)
def test_an_option_that_has_no_effect_is_refused(demo, command, cause):
    assert cause in oca(*command.split(), "--home", demo, status=1).err


def test_a_level_that_the_home_lacks_is_not_left_out_in_silence(home):
    levels = ("--level", "field", "--level", "topic")
    assert (
        "no metrics by topic" in oca("export", "--home", home, "--out", "x", *levels, status=1).err
    )


def test_one_word_never_matches_across_a_space(demo, home):
    assert oca("explain", "CL", "--home", demo).out.startswith("Chile (CL), 2023")
    assert (
        "no journal"
        in oca("explain", "cletters", "--kind", "journal", "--home", demo, status=1).err
    )
    # "AL" is Albania, though every title here has those letters.
    assert "need `oca run --observatory`" in oca("explain", "AL", "--home", home, status=1).err


def test_a_moved_article_takes_no_names_along_and_every_reader_refuses_the_old_years(home, caplog):
    shutil.copytree(home, "before")
    build(".", years=(2020, 2021))
    moves = write("c.csv", "action,pid,journal_id\nset_journal,B,S3\nset_journal,NOBODY,S3\n")
    assert (
        "Corrections     1 of 2 applied"
        in build(".", "--corrections", moves, years=(2021, 2021)).out
    )
    for command in (
        "evaluate --years 2020 --out a.csv --home home",
        "explain S1 --year 2020 --home home",
        "export --end-year 2020 --out x --home home",
        "report --end-year 2020 --out x --home home",
        "diff before home --year 2020",
    ):
        assert "rebuild them" in oca(*command.split(), status=1).err
    with open_home("home") as opened:
        assert {row["publication_year"] for row in records(opened.table("metrics"))} == {2021}
    assert "rebuild metrics" in caplog.text

    build(".", "--corrections", moves, years=(2020, 2021))
    for name in (issn_of(1), "Revista 1"):
        assert "(S1)" in oca("explain", name, "--home", "home").out.splitlines()[0]
    rows = catalog(
        "home", f"SELECT journal_title, journal_issns FROM coverage WHERE journal_id = '{URL}S3'"
    )
    assert rows == [{"journal_title": "Journal 3", "journal_issns": [issn_of(3)]}]
