"""Editions, `previous`, and the id of a set of results."""

import csv
import json
import os
import shutil
from pathlib import Path
from unittest.mock import Mock

import openpyxl
import pytest

from oca_assets import open_home
from oca_assets.storage import commits
from oca_assets_tests.support.commands import catalog, oca, value
from oca_assets_tests.support.inputs import small_world, write

pytestmark = pytest.mark.slow

CORRECTION = "action,pid,other_pid,work_id,journal_id\nunlink,D,,W16\n"


def edition(*arguments, **options):
    return oca("edition", *arguments, "--home", "home", **options)


def results_id(home="home", edition=None):
    with open_home(home, edition=edition) as opened:
        return opened.results_id


def tables(edition=None):
    with open_home("home", edition=edition) as home:
        names = (n for n in home.tables if n not in ("editions", "partitions"))
        return {n: home.table(n).order("ALL").fetchall() for n in names if "history" not in n}


def files():
    return {path for folder in (".store", "cache") for path in Path("home", folder).rglob("*.*")}


def next_release(run, citations=2):
    small_world(citations=citations, date=f"2026-{5 + citations:02d}-14")
    run("home")


def test_an_edition_is_whole_after_later_runs_and_without_the_inputs(run):
    def answers(*options):
        said = [oca("explain", s, "--home", "home", *options).out for s in ("S1", "W3", "10.1/w8")]
        oca("evaluate", "--home", "home", "--out", "ranks.csv", *options)
        return said, Path("ranks.csv").read_text()

    before, said, stored = tables(), answers(), files()
    edition("save", "june")
    assert all(path.name.startswith("edition.") for path in files() - stored)
    next_release(run, 2)
    next_release(run, 3)
    shutil.rmtree("openalex")
    os.remove("articles.jsonl")
    Path("home").rename("moved")
    shutil.copytree("moved", "home")
    shutil.rmtree("moved")
    assert tables("june") == before != tables()
    assert answers("--edition", "june") == said
    oca("export", "--home", "home", "--edition", "june", "--format", "duckdb", "--out", "out")
    oca("report", "--home", "home", "--edition", "june", "--out", "site")
    assert results_id(edition="june") in Path("site/index.html").read_text()


def test_removing_one_frees_its_files_and_harms_no_other_even_if_it_is_killed(run, monkeypatch):
    first = tables()
    for name in ("a", "b"):
        edition("save", name)
    next_release(run, 2)
    next_release(run, 3)
    edition("remove", "previous")
    present, stored = tables(), files()
    assert "freed 0 " in edition("remove", "a").out
    assert (tables("b"), files()) == (first, stored)

    edition("save", "c")
    with monkeypatch.context() as patch:
        patch.setattr(commits, "_remove", Mock(side_effect=OSError("stopped")))
        edition("remove", "b", status=1)
    assert tables("c") == tables() == present
    assert "has no edition b" in edition("remove", "b", status=1).err
    edition("remove", "c")
    run("home")
    run("fresh")
    assert len(files()) == sum(
        len(list(Path("fresh", f).rglob("*.*"))) for f in (".store", "cache")
    )
    assert tables() == present


def test_a_refresh_keeps_what_it_replaces_until_the_next_one(run):
    assert "once it has replaced some results" in oca("diff", "--home", "home", status=1).err
    first, metrics = results_id(), tables()["metrics"]
    next_release(run, 2)
    second = results_id()
    run("home")  # which has nothing to do
    assert (results_id(edition="previous"), tables("previous")["metrics"]) == (first, metrics)
    with open_home("home", edition="previous") as home, pytest.raises(Exception, match="spare the"):
        home.sql("FROM openalex_scan")
    assert "openalex_scan" in edition("list").out
    next_release(run, 3)
    assert results_id(edition="previous") == second != first


def test_the_id_follows_the_content_of_the_inputs_and_the_method(run, monkeypatch):
    own = results_id()
    assert own.startswith("2026-06-30-")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    small_world()
    run("home", "--threads", 1, years=(2020, 2021))
    assert results_id() == own
    run("home", "--corrections", write("fixes.csv", CORRECTION))
    corrected = results_id()
    monkeypatch.setenv("OCA_MIN_PUBLICATIONS", "5")
    run("home", "--corrections", "fixes.csv")
    assert len({own, corrected, results_id()}) == 3


def test_all_that_is_published_carries_the_id_the_inputs_and_a_line_to_cite(run):
    run("home", "--corrections", write("fixes.csv", CORRECTION))
    line = edition("save", "june").out.partition("Cite as: ")[2].strip()
    assert results_id() in line
    assert "june" in line
    june = ("--home", "home", "--edition", "june")
    oca("evaluate", *june, "--out", "ranks.xlsx")
    oca("explain", "S1", *june, "--out", "journal.xlsx")
    oca("export", *june, "--format", "xlsx", "--out", "sheets")
    for path in ("ranks.xlsx", "journal.xlsx", *Path("sheets").glob("*.xlsx")):
        cells = [c for sheet in openpyxl.load_workbook(path) for row in sheet.values for c in row]
        assert line in cells, path
        assert "Input: corrections of links" in cells, path
    oca("export", *june, "--out", "package")
    oca("report", *june, "--out", "site")
    for path in ("package/datapackage.json", "site/index.html"):
        text = Path(path).read_text()
        assert line in (
            json.dumps(json.loads(text), ensure_ascii=False) if "json" in path else text
        )
        assert "articles.jsonl" in text
        assert "corrections" in text
    oca("evaluate", *june, "--out", "ranks.csv")
    with open("ranks.csv", encoding="utf-8-sig") as file:
        assert {row["results_id"] for row in csv.DictReader(file)} == {results_id()}


def test_the_catalog_has_the_history_of_the_editions(run):
    assert value("home", "SELECT count(*) FROM journal_scores_history") == 0
    scores = {}
    for name in ("june", "july"):
        edition("save", name)
        scores[name] = catalog("home", "FROM journal_scores ORDER BY ALL")
        next_release(run, len(scores) + 1)
    for name, rows in scores.items():
        columns = ", ".join(rows[0])
        query = (
            f"SELECT {columns} FROM journal_scores_history WHERE edition = '{name}' ORDER BY ALL"
        )
        assert catalog("home", query) == rows
    listed = catalog("home", "SELECT edition, release_date::TEXT AS day FROM editions ORDER BY day")
    assert [tuple(row.values()) for row in listed] == [
        ("june", "2026-06-30"),
        ("july", "2026-07-14"),
    ]
    with open_home("home") as home:
        assert len(home.table("journal_scores_history")) == sum(map(len, scores.values()))


def test_a_name_is_never_given_to_other_results(run):
    edition("save", "june")
    edition("save", "june")
    next_release(run)
    assert "has an edition june already" in edition("save", "june", status=1).err
    for name in ("previous", "../up", "a b", ""):
        assert "cannot name an edition" in edition("save", name, status=1).err
    error = oca("evaluate", "--home", "home", "--edition", "jun", "--out", "a.csv", status=1).err
    assert "did you mean june" in error


def test_a_damaged_file_of_an_edition_is_named(run):
    edition("save", "june")
    (stored,) = Path("home/.store").glob("metrics.*.rows.*")
    next_release(run)
    stored.write_bytes(b"PAR1")
    error = oca("explain", "S1", "--home", "home", "--edition", "june", status=1).err
    assert f"{stored}: is damaged, and is of metrics in the edition june" in error
    oca("explain", "S1", "--home", "home")
