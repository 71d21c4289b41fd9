"""A home that is damaged, copied or in the wrong place."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from oca_assets.core.errors import InputError
from oca_assets.sample.home import prepare_sample
from oca_assets.storage.home import Home
from oca_assets_tests.support.commands import all_rows, file_versions, oca, small_run, value
from oca_assets_tests.support.inputs import small_world, write
from oca_assets_tests.support.servers import needed

pytestmark = pytest.mark.slow

METRICS = Path("home/tables/metrics/field-2020.parquet")
CITATIONS = "SELECT sum(journal_citations_total) FROM metrics"
EXPLAIN = ("explain", "S1", "--year", 2020, "--home")


def flip_a_bit(path):
    status, data = path.stat(), bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_readers_name_a_damaged_file_and_a_run_rebuilds_it(run):
    expected = all_rows("home")
    flip_a_bit(METRICS)
    for command in (("export", "--out", "out", "--home"), EXPLAIN):
        assert f"{METRICS}: is damaged" in oca(*command, "home", status=1).err
    assert not Path("out/metrics_field.csv").exists()

    cached = min(Path("home/cache/openalex_scan").iterdir())
    os.truncate(cached, 100)
    assert f"{cached}: is damaged" in oca("explain", "10.1/w3", "--home", "home", status=1).err
    flip_a_bit(next(Path("home/cache/scielo_articles").iterdir()))
    Path("home/tables/scielo_merged/2020.jsonl").write_text("")
    os.truncate("home/oca.duckdb", 5000)
    assert f"built again: {METRICS.relative_to('home')}" in run("home").err
    assert all_rows("home") == expected
    oca("export", "--home", "home", "--out", "out")


def test_any_command_mends_what_follows_from_the_manifest(run):
    expected, files = all_rows("home"), METRICS.read_bytes()
    for damage in (
        lambda: os.truncate("home/oca.duckdb", 5000),
        lambda: flip_a_bit(Path("home/oca-home.json")),
        lambda: shutil.rmtree("home/tables"),
        lambda: shutil.rmtree("home/.store"),
    ):
        damage()
        oca(*EXPLAIN, "home")
        assert (all_rows("home"), METRICS.read_bytes()) == (expected, files)


def test_a_users_files_in_the_home_are_neither_read_nor_removed(run):
    strays = [
        shutil.copy(METRICS, METRICS.with_name("field-2020 (copy).parquet")),
        write("home/cache/openalex_scan/notes.parquet", "mine"),
        write("home/tables/mine/2020.parquet", "mine"),
        write("home/.store/thumbnails/index", "a file server's"),
    ]
    before = value("home", CITATIONS)
    small_world(citations=2)
    run("home")
    assert value("home", CITATIONS) == 2 * before
    oca("export", "--home", "home", "--out", "out")
    assert all(path.exists() for path in strays)


def test_a_copied_home_gives_its_own_rows_or_an_error(run):
    own = value("home", CITATIONS)
    shutil.copytree("home", "copy", ignore=shutil.ignore_patterns("cache"))
    assert value("copy", CITATIONS) == own
    small_world(citations=3)
    run("home")
    assert value("copy", CITATIONS) == own  # from the files that `previous` keeps
    oca("edition", "remove", "previous", "--home", "home")
    with pytest.raises(duckdb.IOException):
        value("copy", CITATIONS)
    oca("diff", "copy", "home")
    assert (value("copy", CITATIONS), value("home", CITATIONS)) == (own, 3 * own)
    shutil.move("home", "moved")
    assert " 0 built" in run("moved").out
    assert value("moved", CITATIONS) == 3 * own


@pytest.mark.parametrize("name", ["oca.duckdb", "tables/mine.csv", "cache/mine"])
def test_a_folder_whose_files_a_home_would_replace_is_refused(name):
    mine = write(f"folder/{name}", "mine")
    assert "would write over" in oca(*small_run("folder", small_world()[0]), status=1).err
    assert list(file_versions("folder")) == [mine]


def test_the_demo_removes_nothing_from_a_sample_folder(monkeypatch):
    mine = write("folder/sample/mine.txt", "mine")
    assert "would write over its sample" in oca("demo", "--home", "folder", status=1).err
    assert mine.exists()

    monkeypatch.setattr("oca_assets.sample.corpus.write_demo", lambda out: write(out / "a", "new"))
    home = Home.open_or_create(Path("demo"), is_synthetic=True)
    mine, ours = write("demo/sample/mine.txt", "mine"), write("demo/sample/a", "old")
    prepare_sample(home)
    assert (mine.read_text(), ours.read_text()) == ("mine", "new")


def test_the_demo_clears_the_files_of_an_earlier_sample(monkeypatch):
    home, sample = Home.open_or_create(Path("demo"), is_synthetic=True), Path("demo/sample")
    for name in ("first", "second"):
        monkeypatch.setattr("oca_assets.sample.home.SAMPLE_VERSION", name)
        monkeypatch.setattr(
            "oca_assets.sample.corpus.write_demo", lambda out, name=name: write(out / name, "new")
        )
        prepare_sample(home)
        assert {path.name for path in file_versions(sample)} == {".files.json", name}


def test_a_home_from_a_newer_version_is_refused(run):
    write("home/oca-home.json", json.dumps({"format_version": 4}))
    before = file_versions("home")
    for arguments in (small_run("home", "openalex"), ["export", "--home", "home", "--out", "out"]):
        assert "has format 4, from a newer oca-assets" in oca(*arguments, status=1).err
    assert file_versions("home") == before


def test_a_manifest_with_no_good_copy_is_named(run):
    for name in ("oca-home.json", ".store/manifest.json"):
        flip_a_bit(Path("home", name))
    with pytest.raises(InputError, match=r"oca-home\.json: is damaged"):
        Home.open(Path("home"))


def test_duckdb_1_4_reads_every_view(demo):
    client = Path(sys.prefix, "duckdb-1.4")
    needed(client.is_dir(), "DuckDB 1.4")
    program = """
import duckdb, json, sys
catalog = duckdb.connect(sys.argv[1], read_only=True)
views = catalog.sql("SELECT view_name FROM duckdb_views() WHERE NOT internal").fetchall()
count = "SELECT count(hash(t)) FROM {} AS t"
print(json.dumps([duckdb.__version__, {v: catalog.sql(count.format(v)).fetchall()[0][0] for v, in views}]))
"""  # noqa: E501
    output = subprocess.check_output(
        [sys.executable, "-c", program, demo / "oca.duckdb"], env={"PYTHONPATH": client}
    )
    version, counts = json.loads(output)
    assert version.startswith("1.4.")
    assert {"metrics", "openalex_scan", "scielo_merged", "outputs", "partitions"} <= set(counts)
    assert counts == {view: value(demo, f"SELECT count(*) FROM {view}") for view in counts}
