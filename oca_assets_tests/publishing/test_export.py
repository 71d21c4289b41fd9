"""`oca export`."""

import csv
import hashlib
import json
from datetime import datetime
from pathlib import Path

import frictionless
import openpyxl
import pytest

from oca_assets.publishing.xlsx import write_xlsx
from oca_assets_tests.support.commands import oca, small_run
from oca_assets_tests.support.inputs import record, source, work, write, write_snapshot

TITLES = ['=HYPERLINK("x")', "+1", "-2", "@cmd", 'Ação, "já"\nlinha']


@pytest.fixture
def exported():
    works = [
        work(n, cited=n, primary_location={"source": source(n + 1, display_name=title)})
        for n, title in enumerate(TITLES)
    ]
    dump = write("d.jsonl", [record("A", "10.1/w0"), record("B")])
    oca(*small_run("home", write_snapshot("s", works), "--scielo", dump))
    oca("export", "--home", "home", "--out", "out", "--format", "csv", "--format", "xlsx")
    return Path("out")


def test_text_stays_text_in_csv_and_xlsx(exported):
    with open(exported / "metrics_field.csv", newline="", encoding="utf-8") as file:
        assert [row["journal_title"] for row in csv.DictReader(file)] == [
            *(f"'{t}" for t in TITLES[:4]),
            TITLES[4],
        ]
    workbook = openpyxl.load_workbook(exported / "metrics_field.xlsx")
    sheet = workbook["metrics_field"]
    columns = {cells[0].value: cells[1:] for cells in sheet.columns}
    assert [(cell.value, cell.data_type) for cell in columns["journal_title"]] == [
        (t, "s") for t in TITLES
    ]
    assert [cell.value for cell in columns["journal_impact_cohort"]] == [0, 0.5, 1, 1.5, 2]
    assert columns["release_date"][0].value == datetime(2026, 6, 30)
    assert sheet.freeze_panes == "A2"
    assert [row[0] for row in workbook["dictionary"].values][1:] == list(columns)


def test_the_data_package_describes_every_file(exported):
    package = json.loads((exported / "datapackage.json").read_text())
    files = {resource["path"]: resource for resource in package["resources"]}
    assert {*files, "datapackage.json"} == {path.name for path in exported.iterdir()}
    assert {
        "merged_data.parquet",
        "unmatched_scielo.parquet",
        "scielo_merged.jsonl",
        "journal_scores_field.csv",
        "coverage.csv",
        "link_review.csv",
    } <= set(files)
    for name, resource in files.items():
        assert (
            resource["hash"]
            == "sha256:" + hashlib.sha256((exported / name).read_bytes()).hexdigest()
        )
    assert (package["oca"]["release_date"], package["oca"]["origin"]["windows"]) == (
        "2026-06-30",
        [2, 3, 5],
    )
    for resource in frictionless.Package(str(exported / "datapackage.json")).resources:
        if resource.format == "csv":
            assert resource.validate().flatten(["type", "message"]) == []


def test_rows_past_a_sheets_limit_go_on_to_more_sheets(db):
    write_xlsx(
        db.sql("SELECT range AS n FROM range(5)"), [], Path("t.xlsx").absolute(), rows_on_a_sheet=2
    )
    sheets = {
        sheet.title: [row[0] for row in sheet.values] for sheet in openpyxl.load_workbook("t.xlsx")
    }
    assert sheets == {
        "t": ["n", 0, 1],
        "t 2": ["n", 2, 3],
        "t 3": ["n", 4],
        "dictionary": ["column"],
    }


def test_a_folder_that_is_no_home():
    assert (
        "nowhere: is not a home" in oca("export", "--home", "nowhere", "--out", "out", status=1).err
    )
