"""A changed correction rebuilds the years that it touches, and gives the rows of a new home."""

from pathlib import Path

import pytest

from oca_assets.linking.changes import years_of_changed_versions
from oca_assets_tests.support.commands import all_rows, file_versions, oca, small_run
from oca_assets_tests.support.inputs import record, small_world, write

HEADER = "action,pid,other_pid,work_id,journal_id\n"


def run(home, lines, *more):
    write("c.csv", HEADER + lines)
    given = ("--scielo", "articles.jsonl", "--corrections", "c.csv", *more)
    return oca(*small_run(home, "openalex", *given, years=(2019, 2021))).out


def years_rewritten(before):
    now = file_versions("home/tables")
    return {p.stem[-4:] for p in now if now[p] != before.get(p) and p.stem[-4:].isdigit()}


def test_a_link_to_a_work_of_another_year_rebuilds_both_years():
    small_world()
    run("home", "")
    before = file_versions("home/tables")
    # C is of 2020, and W21 of 2019.
    assert "years rebuilt: 2019, 2020\n" in run("home", "link,C,,W21,\n")
    assert years_rewritten(before) == {"2019", "2020"}
    run("new", "link,C,,W21,\n")
    assert all_rows("home") == all_rows("new")


@pytest.mark.slow
def test_each_kind_of_correction_and_its_removal():
    small_world()
    run("home", "", "--observatory")
    rows = all_rows("home")
    changed = "set_journal,D,,,S2\nunlink,A,,W8,\njoin,B,C,,\n"
    for lines, years in [
        ("set_journal,D,,,S2\n", "2020"),
        ("set_journal,D,,,S2\nlink,NOBODY,,W3,\n", "none"),
        (changed, "2020, 2021"),
    ]:
        assert f"years rebuilt: {years}\n" in run("home", lines, "--observatory")
    run("new", changed, "--observatory")
    assert all_rows("home") == all_rows("new") != rows
    run("home", "", "--observatory")
    assert all_rows("home") == rows


def test_a_changed_version_touches_the_years_of_other_works_with_its_doi(db):
    def versions(*rows):
        types = {"work_number": "INT", "doi": "TEXT", "output_year": "INT", "details": "TEXT"}
        return db.from_records((dict(zip(types, row, strict=False)) for row in rows), types)

    live = db.sql("FROM (VALUES ('a', 2015), ('b', 2016)) AS works (doi, publication_year)")
    same = [(2, "b", 2016), (3, "a", 2010)]
    before, after = versions(*same), versions((1, "a", 2020), *same)
    assert years_of_changed_versions(db, before, after, live) == [2010, 2015, 2020]


@pytest.mark.slow
def test_a_year_that_missed_one_correction_is_not_kept_through_the_next():
    small_world()
    run("home", "")
    write("c.csv", HEADER + "link,C,,W21,\n")
    oca(*small_run("home", "openalex", "--scielo", "articles.jsonl", "--corrections", "c.csv"))
    both = "link,C,,W21,\nset_journal,D,,,S2\n"
    run("home", both), run("new", both)
    assert all_rows("home") == all_rows("new")


@pytest.mark.slow
def test_an_issn_that_a_journal_gains_reaches_its_other_years():
    small_world()
    # Nothing tells E's journal until the correction links it to a work.
    write(Path("articles.jsonl"), [record("E", journal=77)])
    run("home", "")
    run("home", "link,E,,W22,\n"), run("new", "link,E,,W22,\n")
    rows = all_rows("home")
    assert rows == all_rows("new")
    assert any(
        len(r["journal_issns"]) > 1 for r in rows["metrics"] if r["publication_year"] == 2019
    )
