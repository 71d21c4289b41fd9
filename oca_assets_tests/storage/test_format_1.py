"""A home of format 1, with its inputs gone.

Commit 94c2991 wrote `format-1-home.tar.xz`: 2020 and 2021 by field, with the observatory, from
`small_world` with an author for each work, one junk line, a workbook and a correction.
"""

import csv
import json
import os
import tarfile
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from oca_assets.core.database import records
from oca_assets.core.settings import Settings
from oca_assets.schema.indicators import METRICS
from oca_assets.storage.catalog import in_view
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import Tables
from oca_assets.storage.results import Selection, open_results
from oca_assets_tests.support.commands import all_rows, file_versions, oca, small_run
from oca_assets_tests.support.inputs import small_world

pytestmark = pytest.mark.slow


@pytest.fixture
def stored():
    """The rows of its files, read without the product."""
    with tarfile.open(Path(__file__).with_name("format-1-home.tar.xz")) as archive:
        archive.extractall(filter="data")
    names = {path.parent.name for path in Path("home/tables").glob("*/*.parquet")}
    return {
        name: records(duckdb.sql(f"FROM 'home/tables/{name}/*.parquet' ORDER BY ALL"))
        for name in names - {"openalex_scan"}
    }


def test_it_opens_whole(stored):
    oca("export", "--home", "home", "--out", "out")
    assert json.loads(Path("home/oca-home.json").read_text())["format_version"] == 3
    rows = all_rows("home")
    assert len(stored) == 27
    assert {name: rows[name] for name in stored} == stored
    assert (len(rows["openalex_scan"]), len(rows["scielo_merged"])) == (60, 3)

    with open("out/metrics_field.csv", newline="") as file:
        exported = list(csv.DictReader(file))
    # Work n is cited n times, and those of 2020 and 2021 are the ones that 3 does not divide.
    assert sum(int(row["journal_citations_total"]) for row in exported) == 1830 - 630
    assert {row["is_wos"] for row in exported} == {"0", "1"}
    assert Path("out/entity_metrics.parquet").exists()

    text = oca("explain", "S1", "--year", 2020, "--home", "home").out
    assert "(as published)" in text
    assert "BUT" not in text
    assert "Counts as W4" in oca("explain", "10.1/w8", "--home", "home").out
    assert "W3 is a live work" in oca("explain", "W3", "--home", "home").out
    oca("report", "--home", "home", "--out", "site")
    assert Path("site/countries/BR.html").exists()


def test_it_can_be_read_without_being_changed(stored):
    before = file_versions("home")
    with open_results(Path("home"), Settings(), Selection()) as results:
        results.require(METRICS)
        assert results.db.count(results.rows(METRICS)) == len(stored["metrics"])
    assert file_versions("home") == before


def test_a_run_remembers_its_inputs_and_brings_it_up_to_date(stored, built_once):
    snapshot, dump = small_world()
    run = small_run("home", snapshot, "--scielo", dump)
    assert "--without corrections --without journals" in oca(*run, status=1).err
    assert "0 are new and 0 are gone" in oca("diff", "home", built_once / "home").out
    oca(*run, "--without", "corrections", "--without", "journals")
    rows, fresh = all_rows("home"), all_rows(built_once / "home")
    assert {name: rows[name] for name in fresh} == fresh
    assert len(list(Path("home/cache/openalex_scan").iterdir())) == 2
    oca("export", "--home", "home", "--out", "out", "--end-year", 2020)


def test_a_damaged_file_in_it_is_named(stored):
    Path("home/tables/metrics/field-2021.parquet").write_bytes(b"PAR1")
    error = oca("export", "--home", "home", "--out", "out", status=1).err
    assert "tables/metrics/field-2021.parquet: is damaged" in error
    oca("export", "--home", "home", "--out", "out", "--end-year", 2020)


def test_a_file_that_was_damaged_before_it_had_a_checksum_is_named(stored):
    cached = min(Path("home/cache/openalex_scan").iterdir())
    os.truncate(cached, 100)
    with open("home/tables/merged_data/2021.parquet", "r+b") as file:
        file.write(b"PAR1" + bytes(200))
    error = oca("export", "--home", "home", "--out", "out", status=1).err
    assert "tables/merged_data/2021.parquet: is damaged" in error
    error = oca("explain", "W3", "--year", 2020, "--home", "home", status=1).err
    assert f"{cached}: is damaged" in error


def test_a_view_does_not_mix_its_rows_with_those_of_newer_code(stored):
    old = Home.open(Path("home")).manifest().tables().of("scielo_merged")
    same_inputs = {f: v for f, v in old[0].origin.items() if not f.startswith("code")}
    new = old[0].model_copy(update={"origin": same_inputs | {"code:scielo_merged": "newer"}})
    assert len(old) == 2
    assert in_view(Tables([*old, new]), "scielo_merged") == [new]


def test_of_two_releases_a_view_shows_that_of_the_scan_whatever_the_files_times(stored):
    path = Path("home/tables/metrics/field-2021.parquet")
    rows, saved = pq.read_table(path), json.loads(pq.read_metadata(path).metadata[b"oca"])
    saved["origin"]["openalex"] = "an earlier release"
    pq.write_table(rows.replace_schema_metadata({"oca": json.dumps(saved)}), path)
    error = oca("export", "--home", "home", "--out", "out", status=1).err
    assert error.endswith("rebuild them: metrics field|2021\n")
    assert {row["publication_year"] for row in all_rows("home")["metrics"]} == {2020}
