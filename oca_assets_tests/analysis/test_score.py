"""`oca score`. The expected values are worked out from the works' citations."""

import csv
from pathlib import Path
from statistics import mean

import openpyxl
import pytest

from oca_assets import OcaError, open_home
from oca_assets.analysis.score.lists import keys_of, read_sets
from oca_assets.core.database import records
from oca_assets_tests.support.commands import catalog, oca, small_run
from oca_assets_tests.support.inputs import (
    URL,
    record,
    source,
    work,
    write,
    write_snapshot,
    write_workbook,
)
from oca_assets_tests.support.observatory import by_, institution, ror

PID = "S0000-00012020000100001"
# Works 1 to 20 are cited as often as their number says, and work 21 is a version of work 1.
CITED = [1 + 4, *range(2, 21)]
ORCID = "0000-0002-1825-0097"


def authors(number):
    """Author 1 is on the even works, and author 2 on every third."""
    named = [by_(1, institution(1, "BR"))] * (number % 2 == 0)
    named += [by_(2, institution(2, "CL"))] * (number % 3 == 0)
    for each in named:
        each["author"]["orcid"] = (
            f"https://orcid.org/{ORCID}" if "A1" in each["author"]["id"] else None
        )
    return named


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scored")
    funded = {"funders": [{"id": f"{URL}F7", "display_name": "The Fund"}]}
    works = [
        work(n, cited=n, authorships=authors(n), referenced_works=[], **(funded if n > 18 else {}))
        for n in range(1, 21)
    ]
    works[4]["locations"] = [{"source": source(1), "doi": "10.9/preprint"}]
    works += [
        work(21, cited=4),
        work(22, type="editorial", authorships=authors(2)),
        work(23, is_retracted=True),
        work(24, journal=None),
        work(25, primary_topic=None),
        work(26, 2015),
    ]
    # Work n is cited by the first n of these, which have author 1 if their own number is even.
    works += [
        work(
            100 + k,
            2022,
            2,
            authorships=authors(2) * (k % 2 == 0),
            referenced_works=[f"{URL}W{n}" for n in range(k, 21)],
        )
        for k in range(1, 21)
    ]
    snapshot = write_snapshot(folder / "openalex", works)
    write(
        folder / "openalex/data/jsonl/merged_ids/works/2026-01-01.csv.gz",
        "id,merge_into_id\nW99,W7\n",
    )
    dump = write(
        folder / "articles.jsonl",
        [record(PID, "10.1/w1", v337=[{"l": "pt", "d": "10.1/w21"}]), record("B", "10.1/lost")],
    )
    groups = ("--scielo", dump, "--observatory", "--citations")
    oca(*small_run(folder / "home", snapshot, *groups, levels=("field", "subfield")))
    return folder / "home"


def percentile(citations):
    return 100 * (sum(n < citations for n in CITED) + CITED.count(citations) / 2) / len(CITED)


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_every_line_has_one_outcome(home):
    expected = {
        "https://doi.org/10.1/W20": ("scored", "", 20),
        "10.1/w21": ("scored", "", 1),
        PID: ("repeat", "", 1),
        "W1": ("repeat", "", 1),
        "10.9/preprint": ("scored", "", 5),
        "W99": ("scored", "", 7),
        "10.1/w22": ("not_counted", "type: editorial", 22),
        "W22": ("repeat", "", 22),
        "W23": ("not_counted", "retracted", 23),
        "10.1/w24": ("not_counted", "no_journal", 24),
        "10.1/w25": ("not_counted", "no_category", 25),
        "10.1/w26": ("outside_years", "", 26),
        "10.1/lost": ("not_found", "not_in_openalex", None),
        "10.1/none": ("not_found", "", None),
        "=my best paper": ("not_an_id", "", None),
    }
    said = oca(
        "score", write("mine.txt", "\n".join(expected)), "--home", home, "--out", "a.csv"
    ).out
    rows = rows_of("a.csv")
    assert [row["input"].lstrip("'") for row in rows] == list(expected)
    assert [(row["outcome"], row["reason"], row["work_id"]) for row in rows] == [
        (outcome, reason, f"{URL}W{n}" if n else "") for outcome, reason, n in expected.values()
    ]
    scored = [row for row in rows if row["score"]]
    for row, cited in zip(scored, (20, 5, 5, 7), strict=True):
        figures = [float(row[n]) for n in ("citations", "score", "percentile", "top_10pct_weight")]
        assert figures == pytest.approx(
            [cited, cited / mean(CITED), percentile(cited), int(cited > 18)]
        )
        assert (row["group"], row["publication_year"]) == ("mine", "2020")
    assert [row["title"] for row in scored] == ["Work 20", "Work 1", "Work 5", "Work 7"]
    assert f"{mean([20, 5, 5, 7]) / mean(CITED):.2f} (" in said
    assert "mine: 8 of 12 (67%) could not be scored" in said
    assert "of a type that does not count (editorial)" in said


def test_a_whole_cohort_has_the_means_and_its_journals_interval(home):
    with open_home(home) as opened:
        scores = opened.score([f"W{n}" for n in range(1, 21)], level="field")
        (found,) = records(scores.sets)
        assert "MNCS" in repr(scores)
    figures = [found[name] for name in ("mncs", "pp_top_10pct", "mean_percentile")]
    assert figures == pytest.approx([1, 10, 50])
    (journal,) = catalog(home, "FROM journal_scores WHERE category_level = 'field'")
    assert found["mncs_upper"] == journal["mncs_all_time_upper"] > 1


def test_groups_and_entities_stand_side_by_side(home):
    listed = write_workbook(
        "programmes.xlsx",
        [
            ["Title", "DOI", "Group"],
            ["a", "10.1/w2", "Physics"],
            ["b", "10.1/w2", "Law"],
            ["c", "10.1/w4", "Law"],
        ],
    )
    entities = ("--ror", ror(1), "Inst 2", "--orcid", ORCID, "--country", "BR", "--funder", "F7")
    oca("score", listed, *entities, "--home", home, "--out", "all.xlsx")
    book = openpyxl.load_workbook("all.xlsx")
    assert book.sheetnames == [
        "Sets",
        "By year",
        "Not scored",
        "Topics",
        "Authors",
        "Works",
        "Release",
    ]
    sets = {row[0]: row for row in book["Sets"].values if isinstance(row[1], int)}
    even, thirds = range(2, 21, 2), range(3, 21, 3)
    expected = {"Physics": [2], "Law": [2, 4], "Inst 1": even, "Inst 2": thirds}
    expected |= {"Author 1": even, "Brazil": even, "The Fund": [19, 20]}
    assert list(sets) == list(expected)
    for name, cited in expected.items():
        assert sets[name][2:4] == pytest.approx((len(cited), mean(cited) / mean(CITED)))
    weights = {n: 1 / len(authors(n)) for n in even}
    fractional = sum(n * w for n, w in weights.items()) / sum(weights.values()) / mean(CITED)
    assert sets["Inst 1"][1] == 11  # with the editorial
    assert sets["Inst 1"][10:12] == pytest.approx((sum(weights.values()), fractional))
    assert ("Law", "Author 1", f"{URL}A1", 2) in [row[:4] for row in book["Authors"].values]
    assert ("Law", "Topic 1", f"{URL}T1", 2) in [row[:4] for row in book["Topics"].values]


def test_author_self_citations_are_left_out_of_every_work_of_the_cohort(home):
    own = {n: n // 2 * (n % 2 == 0) for n in range(1, 21)}
    left = {n: n - own[n] for n in own}
    links = catalog(home, "SELECT cited_number FROM citation_links WHERE is_author_self_citation")
    assert sorted(row["cited_number"] for row in links) == [n for n in own for _ in range(own[n])]
    with open_home(home) as opened:
        for span in ("all_time", "window_2y"):
            scores = opened.score(["W7", "W8"], span=span, without_self_citations=True)
            expected = [(left[n], pytest.approx(left[n] / mean(left.values()))) for n in (7, 8)]
            assert scores.works.select("citations, score").fetchall() == expected
        (chile,) = records(opened.score(country="CL", without_self_citations=True).sets)
    assert chile["mncs"] == pytest.approx(
        mean(left[n] for n in range(3, 21, 3)) / mean(left.values())
    )


def test_a_plain_home_scores_lists_and_says_what_else_needs(run):
    with open_home("home") as opened:
        scores = opened.score({"a": ["W1", None], "b": "10.1/w7"})
        assert scores.works["outcome"].fetchall() == [("scored",), ("not_an_id",), ("scored",)]
        assert scores.authors is None
        scores.write("a.xlsx")
        for options, cause in (
            ({"country": "BR"}, "--observatory"),
            ({"works": "W1", "without_self_citations": True}, "--citations --observatory"),
            ({"works": "missing.txt"}, "missing.txt: does not exist"),
            ({"works": write("empty.txt", "doi\n")}, "holds no DOI"),
            ({}, "give a list of works"),
        ):
            with pytest.raises(OcaError, match=cause):
                opened.score(**options)
    mine = write("mine.csv", "doi\n10.1/w1\n")
    oca("score", mine, "--home", "home", "--out", mine, status=1)
    assert Path(mine).read_text() == "doi\n10.1/w1\n"


@pytest.mark.parametrize(
    "text",
    [
        "10.1/a(1)\n10.1/b\n",
        "DOI\r\nhttps://doi.org/10.1/A(1)\r\n\r\ndoi: 10.1/b.\r\n",
        "10.1/a(1), 10.1/b",
        "10.1/a(1);https://doi.org/10.1/b;",
        "10.1/a(1)\t10.1/b",
        '["10.1/a(1)","10.1/b"]',
        "1. Lind, S. (2020). On W3. Nature 10.2, 3 (doi:10.1/a(1)).\n2. <http://dx.doi.org/10.1%2Fb>",
        "https://doi-org.proxy.example.edu/10.1/a(1)?via=x\nhttps://example.org/doi/10.1/b/full",
        "Title;Year;DOI\nOne, two;2020;10.1/a(1)\nThree;2021;10.1/ b\n",
        "doi\n10.1/a(1), 10.1/b\n",
        "10.1/a(1),Physics\n10.1/b,Law\n",
        "TY  - JOUR\nTI  - A\nDO  - 10.1/a(1)\nER  -\nTY  - JOUR\nTI  - B\nDO  - 10.1/b\nER  -\n",
        "Authors,Title,Year,DOI,EID\nX,A,2020,10.1/a(1),2-s2.0-1\nY,B,2020,10.1/b,2-s2.0-2\n",
    ],
)
def test_a_list_as_people_paste_it(db, text):
    lines = read_sets(write("list.txt", text))
    known = keys_of(db, lines).filter("key IN ('10.1/a(1)', '10.1/b')").order("line")
    assert (len(lines), known.select("line, key").fetchall()) == (
        2,
        [(0, "10.1/a(1)"), (1, "10.1/b")],
    )
