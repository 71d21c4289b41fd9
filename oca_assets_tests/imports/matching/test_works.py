import csv

import openpyxl
import pytest

from oca_assets.core.errors import InputError
from oca_assets.imports.matching.review import Pairs
from oca_assets.imports.matching.works import find_works
from oca_assets_tests.imports.matching.records import NOWHERE, paper, people

PREFERENCE = ("scopus", "wos")
DOUBTFUL = [paper("wos:1", doi="10.5555/a"), paper("scopus:2", doi="10.5555/b")]


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def answer(path, *decisions, encoding="utf-8", delimiter=","):
    (row,) = rows(path)
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, row, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(row | {"decision": each, "note": "vérifié"} for each in decisions)


def test_the_preferred_record_survives_and_the_others_fill_its_blanks(tmp_path):
    records = [
        paper("zenodo:3", abstract="Third.", publisher="Alpine Press", date="2024-05"),
        paper("wos:1", abstract="Second.", doi="10.5555/a", year=2023, date="2023-12"),
        paper("scopus:2", issue=None, authors=people("Müller, A."), authors_cut=True),
    ]
    matched = find_works(records, [], PREFERENCE, Pairs.inside(tmp_path))
    (work,) = matched.works
    assert [member.key for member in work.members] == ["scopus:2", "wos:1", "zenodo:3"]
    assert work.record == paper(
        "scopus:2",
        abstract="Second.",
        publisher="Alpine Press",
        doi="10.5555/a",
        date="2024-05",
        ids=("wos:1", "zenodo:3"),
    )
    assert [rule for *_, rule in matched.pairs] == ["title_and_pages"] * 2
    assert (
        matched.group_ids
        == find_works(records[1:2], [], PREFERENCE, Pairs.inside(tmp_path)).group_ids
    )


def test_what_the_repository_has_is_set_aside_and_a_doubt_waits(tmp_path):
    snow, lakes = "Snow cover in the Jura since the war", "Oxygen in the deep lakes of Ticino"
    records = [paper("wos:1"), paper("wos:2", title=snow, pages="5-9")]
    records.append(paper("wos:3", title=lakes, pages="20-29"))
    held = [
        paper("repository:draft", **NOWHERE, state="workspace"),
        paper("repository:unsure", **NOWHERE, title=snow, year=2023),
        paper("repository:unrelated", **NOWHERE, title="A history of the library"),
    ]
    matched = find_works(records, held, PREFERENCE, Pairs.inside(tmp_path))
    works = {work.record.key: work for work in matched.works}
    assert (works["wos:1"].held, works["wos:1"].held_rule) == (held[0], "title_and_authors")
    assert works["wos:1"].members == (records[0],)
    assert works["wos:2"].held is None
    assert "repository:unsure" in works["wos:2"].doubt
    assert (works["wos:3"].held, works["wos:3"].doubt) == (None, None)
    assert (len(works), matched.doubtful) == (3, 1)

    answer(tmp_path / "doubtful_pairs.csv", "same")
    works = find_works(records, held, PREFERENCE, Pairs.inside(tmp_path)).works
    assert [work.held for work in works if work.held_rule == "decision"] == [held[1]]


@pytest.mark.parametrize(
    ("typed", "works", "saved"),
    [
        ("Same ", 1, {"encoding": "cp1252", "delimiter": ";"}),
        ("NO", 2, {"encoding": "utf-16", "delimiter": "\t"}),
    ],
)
def test_a_decision_lasts(tmp_path, typed, works, saved):
    questions = tmp_path / "doubtful_pairs.csv"
    assert all(
        work.doubt for work in find_works(DOUBTFUL, [], PREFERENCE, Pairs.inside(tmp_path)).works
    )
    answer(questions, typed, **saved)
    find_works([], [], PREFERENCE, Pairs.inside(tmp_path))  # a run without these records
    questions.unlink()

    later = [paper("crossref:3", doi="10.5555/b"), *DOUBTFUL]
    matched = find_works(later, [], PREFERENCE, Pairs.inside(tmp_path))
    assert (len(matched.works), matched.doubtful, rows(questions)) == (works, 0, [])
    assert [row["note"] for row in rows(tmp_path / "decisions.csv")] == ["vérifié"]


def test_a_decision_saved_as_a_workbook_counts(tmp_path):
    find_works(DOUBTFUL, [], PREFERENCE, Pairs.inside(tmp_path))
    (row,) = rows(tmp_path / "doubtful_pairs.csv")
    book = openpyxl.Workbook()
    book.active.append(list(row))
    book.active.append(list((row | {"decision": "same"}).values()))
    book.save(tmp_path / "doubtful_pairs.xlsx")
    assert len(find_works(DOUBTFUL, [], PREFERENCE, Pairs.inside(tmp_path)).works) == 1


@pytest.mark.parametrize(
    ("typed", "fault"),
    [(["maybe"], "row 2, column A .*'maybe' is no decision"), (["same", "no"], "the other way")],
)
def test_an_unclear_decision_stops_the_run_and_is_left_as_typed(tmp_path, typed, fault):
    questions = tmp_path / "doubtful_pairs.csv"
    find_works(DOUBTFUL, [], PREFERENCE, Pairs.inside(tmp_path))
    answer(questions, *typed)
    with pytest.raises(InputError, match=fault):
        find_works(DOUBTFUL, [], PREFERENCE, Pairs.inside(tmp_path))
    assert [row["decision"] for row in rows(questions)] == typed


def test_a_title_is_no_formula_in_the_review(tmp_path):
    title = "=SUM(A1) and other formulas in teaching"
    records = [paper(f"wos:{n}", title=title, doi=f"10.5555/{n}") for n in (1, 2)]
    find_works(records, [], PREFERENCE, Pairs.inside(tmp_path))
    assert rows(tmp_path / "doubtful_pairs.csv")[0]["title"] == f"'{title}"
