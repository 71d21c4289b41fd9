"""`oca export`."""

import csv
import hashlib
import json
import random
from datetime import datetime
from pathlib import Path
from resource import RLIMIT_FSIZE, setrlimit

import frictionless
import openpyxl
import pyarrow.parquet as pq
import pytest

from oca_assets.core.arrow_rows import in_parts, write_file
from oca_assets.publishing.xlsx import write_xlsx
from oca_assets_tests.support.commands import catalog, oca, process, small_run
from oca_assets_tests.support.inputs import record, small_world, source, work, write, write_snapshot

pytestmark = pytest.mark.slow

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
    assert invalid(exported) == []
    with open(exported / "merged_data.parquet", "r+b") as file:
        file.write(b"?")
    assert [kind for kind, _ in invalid(exported)] == ["hash-count"]


def invalid(folder):
    return frictionless.validate(str(folder / "datapackage.json")).flatten(["type", "message"])


def test_the_data_package_is_valid_with_the_observatory_and_with_empty_tables(demo):
    export(demo, "--end-year", 2020)
    assert invalid(Path("out")) == []
    snapshot, dump = small_world()
    oca(
        *small_run(
            "home",
            snapshot,
            "--scielo",
            dump,
            "--observatory",
            years=(2021, 2022),
            levels=["domain"],
        )
    )
    export("home", "--start-year", 2022, "--end-year", 2022, "--format", "csv", "--format", "xlsx")
    assert Path("out/scielo_merged.jsonl").read_text() == ""
    assert invalid(Path("out")) == []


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


def export(demo, *more, out="out", status=0):
    selection = ("--level", "domain", "--start-year", 2020, "--end-year", 2021)
    return oca("export", "--home", demo, "--out", out, *selection, *more, status=status)


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_two_exports_are_equal_byte_for_byte(demo, monkeypatch):
    for threads in ("1", "4"):
        monkeypatch.setenv("OCA_THREADS", threads)
        export(demo, "--format", "csv", "--format", "xlsx", out=threads)
    assert files("1") == files("4")
    assert openpyxl.load_workbook("1/coverage.xlsx").properties.created == datetime(2000, 1, 1)
    rows = pq.read_table("1/merged_data.parquet").to_pylist()
    keys = [(row["publication_year"], row["work_id"]) for row in rows]
    assert keys == sorted(keys)
    assert {year for year, _ in keys} == {2020, 2021}


def test_the_observatorys_files_have_the_rows_of_the_chosen_years(demo):
    export(demo, "--start-year", 2021)
    for name in ("outputs", "entity_metrics", "entity_collaborations"):
        stored = catalog(demo, f"FROM {name} WHERE publication_year = 2021 ORDER BY ALL")
        assert stored
        assert catalog(demo, f"FROM 'out/{name}.parquet' ORDER BY ALL") == stored


def test_ordered_parquet_keeps_its_order_and_types_over_many_row_groups(db):
    rows = db.sql("SELECT hash(range) AS n, [{day: DATE '2020-01-01'}] AS s FROM range(250000)")
    for name in ("n.parquet", "again.parquet"):
        write_file(in_parts(rows.order("n")), rows.limit(0).to_arrow_table().schema, Path(name))
    assert Path("n.parquet").read_bytes() == Path("again.parquet").read_bytes()
    numbers = pq.read_table("n.parquet")["n"].to_pylist()
    assert (len(numbers), numbers) == (250_000, sorted(numbers))
    assert db.parquet(Path("n.parquet")).types == rows.types


@pytest.mark.parametrize("name", ["coverage.csv", "datapackage.json"])
def test_an_export_replaces_no_file_of_the_users(demo, name):
    write(f"theirs/{name}", "{}")
    assert f"theirs/{name}: is not a file as" in export(demo, out="theirs", status=1).err
    assert files("theirs") == {name: b"{}"}

    export(demo)
    write(f"out/{name}", Path("out", name).read_text().replace("journal", "periódico", 1))
    edited = files("out")
    assert f"out/{name}: " in export(demo, "--end-year", 2020, status=1).err
    assert files("out") == edited


def test_an_export_replaces_what_any_earlier_one_left(demo):
    export(demo, "--end-year", 2020)
    export(demo, "--end-year", 2020, "--format", "xlsx")
    assert "left as they were: coverage.xlsx" in export(demo).err
    export(demo, out="fresh")
    assert files("fresh").items() < files("out").items()


@pytest.mark.parametrize(("kind", "room"), [("csv", 2000), ("xlsx", 2000), ("xlsx", 200_000)])
def test_a_full_disk_is_one_line_and_leaves_nothing(demo, kind, room):
    result = process(
        *("oca", "export", "--home", demo, "--out", "out", "--level", "domain", "--format", kind),
        preexec_fn=lambda: setrlimit(RLIMIT_FSIZE, (room, room)),
    )
    (line,) = [line for line in result.stderr.splitlines() if not line.startswith("Writing ")]
    assert line.startswith("oca: error: ")
    assert "File too large" in line
    assert (result.returncode, files("out")) == (1, {})


def test_no_text_is_lost_to_a_cells_limit_or_taken_for_markup(db):
    long = "".join(random.Random(0).choices("abç", k=70_000))
    texts = ["x" * 32_767, long, "\U0001d6fc" * 16_384, "<r>a & b</r>"]
    rows = db.sql("SELECT unnest({{ texts }}) AS text", texts=texts)
    write_xlsx(rows, [], Path("t.xlsx").absolute())
    workbook = openpyxl.load_workbook("t.xlsx")
    cells = [text for (text,) in workbook["t"].values][1:]
    assert [cells[0], cells[3]] == [texts[0], texts[3]]
    pieces = list(workbook["long text"].values)
    for cell, shown, text in zip(("A3", "A4"), cells[1:3], texts[1:3], strict=True):
        assert shown.startswith("[Cut. ")
        assert "".join(row[3] for row in pieces if row[:2] == ("t", cell)) == text
