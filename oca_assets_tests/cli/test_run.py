"""`oca demo` and `oca run`."""

import json
import os
import shlex
from pathlib import Path

import pytest

from oca_assets.schema.tables import TABLES
from oca_assets_tests.support.commands import (
    all_rows,
    catalog,
    file_versions,
    oca,
    process,
    small_run,
    value,
)
from oca_assets_tests.support.inputs import record, small_world, work, write, write_snapshot

pytestmark = pytest.mark.slow


def test_the_demo_shows_the_method_at_work(demo):
    summary, progress = (Path(demo.parent, name).read_text() for name in ("stdout", "stderr"))
    assert "synthetic" in summary
    assert f"{value(demo, 'SELECT count(*) FROM openalex_scan'):,} records read" in summary
    lines = {line[:20].rstrip(): line[20:] for line in summary.splitlines()[2:]}
    assert "records read from 11 folders" in lines["  --entities"]
    assert {"  --funder-registry", "  Release", "  Report"} <= lines.keys()
    assert "Scanning OpenAlex: 3 of 3 files" in progress
    assert not any(word in progress + summary for word in ("DEBUG", "Warning", "Traceback"))
    assert value(demo, "SELECT count(*) FROM merged_data WHERE is_multilingual = 1") > 100
    assert value(demo, "SELECT count(DISTINCT reason) FROM unmatched_scielo") >= 3
    assert value(demo, "SELECT count(*) FROM metrics WHERE cohort_impact_is_comparable = 1") > 100
    assert value(demo, "SELECT bool_and(journal_title LIKE 'Synthetic %') FROM metrics")
    for table in TABLES:
        assert catalog(demo, f"DESCRIBE {table.name}")


def test_synthetic_and_real_results_never_share_a_home(demo):
    snapshot, _ = small_world()
    assert "holds the synthetic sample" in oca(*small_run(demo, snapshot), status=1).err
    oca(*small_run("real", snapshot))
    assert "holds real results" in oca("demo", "--home", "real", status=1).err


def test_a_run_without_a_dump_and_with_an_empty_year(db):
    home = 'it\'s "a" [home]=*'
    result = oca(*small_run(home, small_world()[0], years=(2021, 2022), levels=("topic", "domain")))
    assert "no dump was given" in result.out
    assert value(home, "SELECT count(*) FROM merged_data") == 20
    assert value(home, "SELECT count(*) FROM rejected_records") == 0
    for table, full, empty in (
        ("merged_data", "2021", "2022"),
        ("metrics", "topic-2021", "topic-2022"),
    ):
        full, empty = (
            db.parquet(Path(home, "tables", table, f"{name}.parquet")) for name in (full, empty)
        )
        assert (empty.columns, empty.types, db.count(empty)) == (full.columns, full.types, 0)


@pytest.mark.parametrize("flag", ["--openalex", "--scielo", "--journals"])
def test_a_missing_or_empty_input_is_one_line_and_changes_nothing(flag):
    snapshot, dump = small_world()
    run = small_run("home", snapshot, "--scielo", dump)
    oca(*run)
    before = file_versions("home/tables")
    write("empty.jsonl", "\n")
    Path("folder").mkdir()
    for bad in ("nowhere", "empty.jsonl", "folder"):
        # Without the dump, a run that went ahead would empty the SciELO tables.
        (line,) = oca(*small_run("home", snapshot, flag, bad), status=1).err.splitlines()
        assert line.startswith(f"oca: error: {Path(bad).absolute()}: ")
        assert file_versions("home/tables") == before


def test_errors_reach_the_shell_as_one_line():
    result = process("oca", "run", "--openalex", "nowhere")
    assert result.returncode == 1
    assert result.stderr == (
        f"oca: error: {Path('nowhere').absolute()}: no such file or folder"
        " (given by --openalex or OCA_OPENALEX)\n"
    )
    assert not Path("oca-data").exists()
    assert "OCA_WINDOWS" in process("oca", "run", env={"OCA_WINDOWS": "2,x"}).stderr
    write(".env", "OCA_OPENALEX=from-the-env-file\n")
    assert "from-the-env-file" in process("oca", "run").stderr


def test_rejects_are_in_the_catalog_and_the_summary():
    snapshot = write_snapshot("s", [work(1), b"junk\n"])
    dump = write("d.jsonl", [record("A", "10.1/w1"), {"article": {}}])
    workbook = write("j.csv", "journal_id,year\nS1,2020\nJ2,2020\n")
    result = oca(*small_run("home", snapshot, "--scielo", dump, "--journals", workbook))
    assert [tuple(row.values())[:3] for row in all_rows("home")["rejected_records"]] == [
        ("journals", "j.csv", 3),
        ("openalex", "updated_date=2026-03-01/part_0000.gz", 2),
        ("scielo", "d.jsonl", 2),
    ]
    assert result.out.count("2 records read, 1 rejected") == 3


def test_a_name_in_latin_1_is_one_line_wherever_it_is():
    name = os.fsdecode("periódicos".encode("latin-1"))
    snapshot, _ = small_world()
    write(f"{name}/works.jsonl", [work(1)])
    write(f"folder/{name}.jsonl", [work(1)])
    for result in (
        oca(*small_run("home", snapshot, "--journals", write(f"{name}.csv", "")), status=1),
        oca(*small_run(name, snapshot), status=1),
        oca(*small_run("home", "folder"), status=1),
    ):
        assert r"peri\xf3dicos" in result.err
        assert "not in UTF-8" in result.err
    (line,) = process("oca", *small_run("home", "works.jsonl"), cwd=name).stderr.splitlines()
    assert "not in UTF-8" in line


def test_the_summarys_hint_can_be_pasted():
    summary = oca(*small_run("my $home's", small_world()[0])).out
    hint = summary.partition("as files: ")[2].splitlines()[0]
    assert shlex.split(hint) == ["oca", "export", "--home", "my $home's", "--out", "DIR"]


@pytest.mark.parametrize("form", ["at the top", "under meta"])
def test_a_manifest_with_files_struck_out_is_no_releases(form):
    snapshot = write_snapshot("s", [work(1)], [work(2)], [work(3)])
    path = Path("s/data/jsonl/works/manifest.json")
    manifest = json.loads(path.read_text())
    totals = {"content_length": sum(file["meta"]["content_length"] for file in manifest["files"])}
    manifest |= totals if form == "at the top" else {"meta": totals}
    path.write_text(json.dumps(manifest))
    assert "Reference set   release." in oca(*small_run("home", snapshot)).out

    path.write_text(json.dumps(manifest | {"files": manifest["files"][:1]}))
    summary = oca(*small_run("home", snapshot)).out
    assert "Reference set   input." in summary
    assert "so the folder is not a whole release" in summary


def test_a_file_outside_the_manifest_is_named_for_as_long_as_it_is_there():
    run = small_run("home", write_snapshot("s", [work(1)]))
    assert "Warning" not in oca(*run).out
    stray = write("s/data/jsonl/works/updated_date=2026-03-01/stray.gz", [work(2)])
    assert "stray.gz" in oca(*run).out
    assert "stray.gz" in oca(*run).out
    stray.unlink()
    assert "Warning" not in oca(*run).out
