"""A run after a change equals a run from nothing, and does no more than it must."""

import json
import os
import shutil
from pathlib import Path

import pytest

from oca_assets_tests.support.commands import (
    all_rows,
    catalog,
    file_versions,
    oca,
    small_run,
    value,
)
from oca_assets_tests.support.inputs import record, small_world, work, write, write_manifest


@pytest.fixture
def run():
    snapshot, dump = small_world()

    def run_into(home, *more, **options):
        return oca(*small_run(home, snapshot, "--scielo", dump, *more, **options))

    run_into("home")
    return run_into


def test_nothing_changed_rebuilds_nothing(run):
    before = file_versions("home/tables") | file_versions("home/cache")
    result = run("home")
    assert "0 built" in result.out
    assert "Scanning" not in result.err
    assert file_versions("home/tables") | file_versions("home/cache") == before


def test_a_new_release_under_the_same_names(run):
    old_cache, old_rows = file_versions("home/cache/openalex_scan"), all_rows("home")
    small_world(citations=3, date="2027-01-15")
    run("home"), run("fresh")
    assert all_rows("home") == all_rows("fresh") != old_rows
    new_cache = file_versions("home/cache/openalex_scan")
    assert len(new_cache) == 2
    assert not old_cache.keys() & new_cache.keys()


def test_a_rewrite_that_keeps_size_and_time_is_noticed():
    path = write("w.jsonl", [work(1, cited=1)])
    oca(*small_run("home", path))
    status = path.stat()
    write(path, [work(1, cited=2)])
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    oca(*small_run("home", path))
    assert value("home", "SELECT journal_citations_total FROM metrics") == 2


def test_only_the_changed_file_is_read_again_and_a_fall_in_rows_warns(run):
    old_cache = file_versions("home/cache/openalex_scan")
    part = write("openalex/data/jsonl/works/updated_date=2026-03-01/part_0001.gz", [work(99)])
    write_manifest(part.parents[1])
    result = run("home")
    assert len(old_cache.items() & file_versions("home/cache/openalex_scan").items()) == 1
    assert "openalex_works 2020: 11 rows, against 20 in the last run" in result.out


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


def test_export_refuses_to_mix_origins_and_names_what_to_rebuild(run):
    small_world(citations=2, date="2026-10-14")
    assert "out of date: openalex_works 2020;" in run("home", years=(2021, 2021)).out
    error = oca("export", "--home", "home", "--out", "out", status=1).err
    assert "(openalex, release_date" in error
    assert "metrics field|2020" in error
    assert "2021" not in error
    assert not Path("out").exists()
    releases = catalog(
        "home",
        "SELECT partition, release_date::VARCHAR AS r FROM partitions WHERE asset = 'metrics'",
    )
    assert {row["partition"]: row["r"] for row in releases} == {
        "field|2020": "2026-06-30",
        "field|2021": "2026-10-14",
    }
    oca("export", "--home", "home", "--out", "out", "--start-year", 2021)
    run("home")
    oca("export", "--home", "home", "--out", "out")


def test_a_damaged_or_deleted_file_is_rebuilt(run):
    expected = all_rows("home")
    Path("home/tables/metrics/field-2020.parquet").write_bytes(b"PAR1")
    Path("home/tables/scielo_merged/2020.jsonl").write_text("")
    next(Path("home/cache/openalex_scan").iterdir()).unlink()
    Path("home/oca.duckdb").unlink()
    run("home")
    assert all_rows("home") == expected


def test_a_copied_home_shows_its_own_rows(run):
    expected = all_rows("home")
    shutil.copytree("home", "copy")
    small_world(citations=5)
    run("home")
    oca("export", "--home", "copy", "--out", "out")
    assert all_rows("copy") == expected
    shutil.move("home", "moved")
    assert "0 built" in run("moved").out
    assert all_rows("moved")["metrics"] != expected["metrics"]


def test_a_home_from_a_newer_version_is_refused(run):
    write("home/oca-home.json", json.dumps({"format_version": 2}))
    before = file_versions("home")
    for arguments in (small_run("home", "openalex"), ["export", "--home", "home", "--out", "out"]):
        assert "has format 2, from a newer oca-assets" in oca(*arguments, status=1).err
    assert file_versions("home") == before
