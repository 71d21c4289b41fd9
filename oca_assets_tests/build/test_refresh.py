"""A run after a change equals a run from nothing, and does no more than it must."""

import os
import re
import shutil
from pathlib import Path

import pytest

from oca_assets.core import progress
from oca_assets.indicators.empty_run import why_no_indicators
from oca_assets.sample import corpus, references
from oca_assets.sample.corpus import Scale
from oca_assets_tests.support.commands import (
    all_rows,
    catalog,
    file_versions,
    oca,
    small_run,
    value,
)
from oca_assets_tests.support.inputs import (
    record,
    small_world,
    work,
    write,
    write_manifest,
    write_snapshot,
)
from oca_assets_tests.support.method import Method


def test_nothing_changed_rebuilds_nothing(run):
    before = file_versions("home/tables") | file_versions("home/cache")
    result = run("home")
    assert "0 built" in result.out
    assert "Scanning" not in result.err
    assert file_versions("home/tables") | file_versions("home/cache") == before


@pytest.mark.slow
def test_a_repeated_run_builds_only_a_damaged_file_again(run):
    run("home")
    rows = all_rows("home")
    next(Path("home/tables/metrics").iterdir()).write_bytes(b"damaged")
    assert " 1 built" in run("home").out
    assert "0 built" in run("home").out
    assert all_rows("home") == rows


@pytest.mark.slow
def test_a_new_release_under_the_same_names(run):
    old_cache, old_rows = file_versions("home/cache/openalex_scan"), all_rows("home")
    small_world(citations=3, date="2027-01-15")
    run("home"), run("fresh")
    assert all_rows("home") == all_rows("fresh") != old_rows
    new_cache = file_versions("home/cache/openalex_scan")
    assert len(new_cache) == 2
    assert not old_cache.keys() & new_cache.keys()


@pytest.mark.slow
def test_a_rewrite_that_keeps_size_and_time_is_noticed():
    path = write("w.jsonl", [work(1, cited=1)])
    oca(*small_run("home", path))
    status = path.stat()
    write(path, [work(1, cited=2)])
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    oca(*small_run("home", path))
    assert value("home", "SELECT journal_citations_total FROM metrics") == 2


@pytest.mark.slow
def test_only_the_changed_file_is_read_again_and_a_fall_in_rows_warns(run):
    old_cache = file_versions("home/cache/openalex_scan")
    part = write("openalex/data/jsonl/works/updated_date=2026-03-01/part_0001.gz", [work(99)])
    write_manifest(part.parents[1])
    result = run("home")
    assert len(old_cache.items() & file_versions("home/cache/openalex_scan").items()) == 1
    warning = "openalex_works 2020: 11 rows, against 20 before"
    assert warning in result.out
    assert warning in run("home").out


@pytest.mark.slow
def test_a_changed_dump_setting_and_year_range(run, monkeypatch):
    scan = file_versions("home/cache/openalex_scan")
    write("articles.jsonl", [record("A", "10.1/w1", v337=[{"l": "pt", "d": "10.1/w7"}])])
    run("home")
    parsed = file_versions("home/cache/scielo_articles")
    assert len(parsed) == 1
    monkeypatch.setenv("OCA_WINDOWS", "1,4")
    monkeypatch.setenv("OCA_STRATEGIES", "doi")
    monkeypatch.setenv("OCA_MIN_PUBLICATIONS", "2")
    for home in ("home", "fresh"):
        run(home, years=(2019, 2021))
    assert all_rows("home") == all_rows("fresh")
    assert "citations_window_4y" in all_rows("home")["metrics"][0]
    assert file_versions("home/cache") == scan | parsed


@pytest.mark.slow
def test_a_refresh_of_some_years_is_never_mixed_with_the_others(run):
    small_world(citations=2, date="2026-10-14")
    summary = run("home", years=(2021, 2021)).out
    assert re.search(r"out of date \(openalex, release_date.*\): .*coverage 2020;", summary)
    error = oca("export", "--home", "home", "--out", "out", status=1).err
    assert "(openalex, release_date" in error
    assert "metrics field|2020" in error
    assert "2021" not in error
    assert not Path("out").exists()
    stored = "SELECT partition, release_date::VARCHAR, is_in_view FROM partitions"
    assert [tuple(r.values()) for r in catalog("home", f"{stored} WHERE asset = 'metrics'")] == [
        ("field|2020", "2026-06-30", False),
        ("field|2021", "2026-10-14", True),
    ]
    assert value("home", "SELECT list(DISTINCT publication_year) FROM metrics") == [2021]
    oca("export", "--home", "home", "--out", "out", "--start-year", 2021)
    run("home")
    oca("export", "--home", "home", "--out", "out")
    assert value("home", "SELECT count(DISTINCT publication_year) FROM metrics") == 2


@pytest.mark.slow
def test_a_refresh_that_fails_changes_nothing_and_loses_no_scan(monkeypatch):
    works = [work(n, cited=n) for n in range(120)]
    snapshot = write_snapshot("openalex", works[:10], works[10:])
    dump = write("dump.jsonl", [record(f"P{n}", f"10.1/w{n}") for n in range(120)])
    whole = small_run("home", snapshot, "--scielo", dump)
    oca(*whole)
    rows, files = all_rows("home"), file_versions("home/tables") | file_versions("home/cache")

    one_file = small_run("home", next(Path(snapshot).rglob("part_0000.gz")), "--scielo", dump)
    assert "the coverage check failed: OpenAlex has 10 of 120" in oca(*one_file, status=1).err
    assert all_rows("home") == rows
    assert files.items() <= file_versions("home").items()
    oca("export", "--home", "home", "--out", "out")
    assert "Works counted: 120" in oca("explain", "S1", "--year", 2020, "--home", "home").out

    # What the failed attempt finished is not done again, and going back costs nothing either.
    again = oca(*one_file, status=1).err
    assert [line for line in again.splitlines() if "ing " in line[:9]] == ["Building merged_data"]
    assert " 0 built" in oca(*whole).out
    assert file_versions("home/tables") | file_versions("home/cache") == files
    assert len(list(Path("home/.store").glob("*.*.*"))) == len(file_versions("home/tables"))


def test_a_dump_that_is_cut_spoils_nothing(run):
    rows = all_rows("home")
    small_world(citations=2, date="2026-10-14")
    items = [{"DOI": f"10.1/w{n}", "title": [os.urandom(400).hex()]} for n in range(8000)]
    write("crossref.jsonl.gz", items)
    os.truncate("crossref.jsonl.gz", os.path.getsize("crossref.jsonl.gz") - 100)
    error = run("home", "--observatory", "--crossref", "crossref.jsonl.gz", status=1).err
    assert "crossref.jsonl.gz: truncated or corrupt" in error
    assert all_rows("home") == rows


@pytest.mark.slow
def test_a_run_without_any_indicator_says_why_and_publishes_nothing(run):
    rows = all_rows("home")
    error = run("home", years=(2025, 2025), status=1).err
    assert "no indicator for 2025 to 2025: its journal articles are of 2019 to 2021" in error
    assert all_rows("home") == rows


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"type": "book"}, "none of its 1 works is a countable article"),
        ({"journal": None}, "none of its 1 countable works has a journal"),
        ({"primary_topic": None}, "has a primary_topic"),
    ],
)
def test_the_cause_of_an_empty_run(db, change, cause):
    method = Method(db, [work(1, **change)])
    assert cause in why_no_indicators(db, method.live, method.settings)


@pytest.mark.slow
def test_a_forgotten_input_stops_the_run(run, monkeypatch):
    write("corrections.csv", "action,pid,work_id\nlink,C,W22\n")
    run("home", "--corrections", "corrections.csv")
    before = file_versions("home")
    error = oca(*small_run("home", "openalex"), status=1).err
    assert "built with --corrections (OCA_CORRECTIONS), --scielo (OCA_SCIELO)" in error
    assert "--without corrections --without scielo" in error
    assert "--without corrections (" in run("home", status=1).err
    assert file_versions("home") == before

    unmatched = "SELECT count(*) FROM unmatched_scielo"
    assert value("home", unmatched) == 0
    monkeypatch.setenv("OCA_WITHOUT", "corrections")
    run("home")
    assert value("home", unmatched) == 1


@pytest.mark.slow
def test_the_observatory_can_be_left_off_even_with_the_cache_gone(run):
    crossref = write("crossref.jsonl", [{"DOI": "10.1/w4"}])
    metrics = file_versions("home/tables/metrics")
    run("home", "--observatory", "--crossref", crossref)
    assert "--without crossref" in run("home", "--observatory", status=1).err
    rows = all_rows("home")
    shutil.rmtree("home/cache")
    assert " 2 built" in run("home").out  # the two inputs, and nothing that follows from them
    assert file_versions("home/tables/metrics") == metrics
    assert all_rows("home")["outputs"] == rows["outputs"]


@pytest.mark.slow
def test_a_workbooks_columns_can_have_any_name(run):
    names = ["Records", "records count", "times", "n", "position", "page", "size", "own", "mean"]
    write("j.csv", f"journal_id,year,{','.join(names)}\nS1,2020,{','.join('x' * len(names))}\n")
    run("home", "--journals", "j.csv")
    assert value("home", "SELECT min(records || times || size) FROM metrics") == "xxx"
    assert "BUT" not in oca("explain", "S1", "--year", 2020, "--home", "home").out
    oca("report", "--home", "home", "--out", "site")
    oca("export", "--home", "home", "--out", "out")
    assert ",position," in Path("out/metrics_field.csv").read_text()


def cite_the_next_ones(works):
    for number, each in enumerate(works):
        each["referenced_works"] = [other["id"] for other in works[number + 1 : number + 7]]


def test_pieces_and_a_tiny_budget_give_the_rows_of_one_batch_and_one_shard(monkeypatch, budget):
    scale = Scale(articles=300, files=3, journals=6, topics=12, institutions=12, scielo_every=2)
    monkeypatch.setattr(corpus, "DEMO", scale)
    monkeypatch.setattr(references, "_draw_references", cite_the_next_ones)
    corpus.write_demo(Path("corpus"))
    given = ("corpus/openalex", "--scielo", "corpus/articles.bson", "--observatory", "--entities")
    arguments = (*given, "--citations", "--orcid", "corpus/orcid.tar.gz")
    arguments += ("--funder-registry", "corpus/funder_registry.rdf")
    oca(*small_run("whole", *arguments, "--threads", 1, years=(2019, 2021)))
    monkeypatch.setattr("oca_assets.build.division._WORKS_WORTH_HALVING", 1)
    oca(*small_run("halved", *arguments, "--threads", 4, years=(2019, 2021)))
    budget(75_000, most_shards=3)
    monkeypatch.setattr("oca_assets.core.arrow_rows._ROWS_AT_ONCE", 50)
    monkeypatch.setattr(progress, "_SECONDS_OF_SILENCE", 0.01)
    said = oca(*small_run("split", *arguments, years=(2019, 2021))).err
    assert re.search(r"Building metrics: 202\d \(2 of [23]\), 0:00:\d\d so far", said)
    assert len(list(Path("split/cache/citation_links").iterdir())) > 1
    rows = all_rows("split")
    assert rows["entity_collaborations"]
    assert rows == all_rows("whole") == all_rows("halved")
