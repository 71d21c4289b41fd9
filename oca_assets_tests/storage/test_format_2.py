"""What commit aef1c88 stored, with its inputs gone.

`format-2.tar.xz` has a home of 2020 and 2021 by field, with the observatory, the citation graph, a
workbook and a correction; its baselines file; a fetched folder; and a decision for `oca dedupe`.
A ledger is in `imports/deposit/released_ledger`.
"""

import json
import tarfile
from pathlib import Path

import duckdb
import pytest

from oca_assets import open_home
from oca_assets.core.database import records
from oca_assets_tests.cli.test_dedupe import RIS, TABLE
from oca_assets_tests.support.commands import catalog, oca, small_run
from oca_assets_tests.support.inputs import small_world, work, write

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _unpacked():
    with tarfile.open(Path(__file__).with_name("format-2.tar.xz")) as archive:
        archive.extractall(filter="data")


def test_the_home_opens_whole_and_can_be_kept_as_an_edition():
    published = json.loads(Path("home/oca-home.json").read_text())["published"]
    paths = {}
    for stored in published:
        files = stored.get("row_files") or [stored["file"]]
        paths.setdefault(stored["table"], []).extend(f"home/{file['path']}" for file in files)
    # The scan's files also have the copies that later ones replaced.
    stored = {
        name: duckdb.read_parquet(files)
        for name, files in paths.items()
        if name != "openalex_scan" and files[0].endswith(".parquet")
    }
    assert {"citation_links", "entity_metrics", "metrics"} <= set(stored)
    oca("edition", "save", "released", "--home", "home")
    assert json.loads(Path("home/oca-home.json").read_text())["format_version"] == 3
    snapshot, _ = small_world()
    without = ("--without", "corrections", "--without", "journals", "--without", "scielo")
    oca(*small_run("home", snapshot, *without))

    with open_home("home", edition="released") as home:
        assert len(home.table("openalex_scan")) == 48
        for name, rows in stored.items():
            found = home.table(name).select(", ".join(f'"{column}"' for column in rows.columns))
            assert records(found.order("ALL")) == records(rows.order("ALL")), name
    released = ("--home", "home", "--edition", "released")
    for subject in ("S1", "CL"):
        text = oca("explain", subject, "--year", 2020, *released).out
        assert "(as published)" in text
        assert "BUT" not in text
    oca("evaluate", *released, "--out", "ranks.xlsx")
    oca("export", *released, "--format", "duckdb", "--out", "out")
    oca("report", *released, "--out", "site")
    assert oca("diff", "released", "--home", "home", "--years", 2020).out.startswith("The method")


def test_its_baselines_file_scores_new_works(monkeypatch):
    monkeypatch.setenv("OCA_COUNTED_TYPES", "article")  # as the changelog says
    monkeypatch.setenv("OCA_EXCLUDE_RETRACTED", "0")
    works = write("works.jsonl", [work(n, cited=3, updated_date="2026-06-30") for n in range(12)])
    oca(*small_run("new", works, "--baselines", "baselines.parquet"))
    ((mean,),) = duckdb.sql(
        "SELECT weighted_avg(citations, publications_count) FROM 'baselines.parquet' WHERE"
        " span = 'all_time' AND category_level = 'field' AND publication_year = 2020"
    ).fetchall()
    (row,) = catalog("new", "SELECT mncs_all_time FROM journal_scores")
    assert row["mncs_all_time"] == pytest.approx(3 / mean)


def test_its_fetched_folder_runs():
    oca("run", "--openalex", "fetched", "--home", "new")
    rows = catalog(
        "new", "SELECT journal_publications_count AS n, reference_set FROM journal_scores"
    )
    assert rows == [{"n": 12, "reference_set": "baselines"}] * 2


def test_its_decision_still_joins_the_pair():
    files = write("a.csv", TABLE), write("b.ris", RIS)
    assert "Works: 5." in oca("dedupe", *files, "--out", "groups.csv", "--review", "review").out
