"""`oca-prep` and `oca-metrics`."""

import csv
import json
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from oca_assets.core.database import records
from oca_assets.core.outputs import LEDGER
from oca_assets_tests.support.commands import all_rows, command, file_versions, oca, small_run
from oca_assets_tests.support.inputs import URL, small_world, work, write, write_snapshot
from oca_assets_tests.support.method import by, pick

pytestmark = pytest.mark.slow

YEARS = ("--start-year", 2019, "--end-year", 2020)


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def integrate(articles="articles.out.jsonl", works="oa", out="out/merged.parquet", status=0):
    arguments = ("--scielo-jsonl", articles, "--oa-parquet-dir", works, "--output-parquet", out)
    return command("oca-prep", "integrate", *arguments, *YEARS, status=status)


@pytest.fixture
def prepared():
    snapshot, dump = small_world()
    command(
        "oca-prep",
        "extract-oa",
        "--base-dir",
        snapshot,
        "--output-dir",
        "oa",
        "--batch-size",
        5000,
        *YEARS,
    )
    command(
        "oca-prep",
        "prepare-scielo",
        "--input",
        dump,
        "--format",
        "jsonl",
        "--output-jsonl",
        "articles.out.jsonl",
        "--audit-log",
        "logs/joins.jsonl",
        *YEARS,
    )
    integrate()
    return snapshot, dump


def test_the_stages_give_the_rows_of_the_assets(db, prepared):
    # Article A has a version in 2021 and article B is of 2018, both outside these years.
    workbook = write("j.csv", "OpenAlex ID,YEAR,Country,is WOS\nS1,2020,Peru,x\n")
    oca(
        *small_run(
            "home", prepared[0], "--scielo", prepared[1], "--journals", workbook, years=(2019, 2020)
        )
    )
    oca("export", "--home", "home", "--out", "export")
    expected = all_rows("home")
    for table, files in [
        ("openalex_works", Path("oa").glob("*.parquet")),
        ("merged_data", [Path("out/merged.parquet")]),
        ("unmatched_scielo", [Path("out/unmatched_scielo.parquet")]),
    ]:
        assert records(db.parquet(*files).order("ALL")) == expected[table] != []
    assert Path("articles.out.jsonl").read_text() == Path("export/scielo_merged.jsonl").read_text()
    assert json.loads(Path("logs/joins.jsonl").read_text()) == {
        "article_id": "scielo:A",
        "record": "A:scl",
        "other_record": "A:spa",
        "strategy": "doi",
    }
    command("oca-metrics", "--parquet", "out/m*.parquet", "--global-xlsx", workbook, *YEARS)
    # A file of rows cannot show that it is a whole release.
    exported = [row | {"reference_set": "input"} for row in read_csv("export/metrics_field.csv")]
    assert read_csv("indicators_field_2019-2020.csv") == exported


def test_the_options_of_oca_metrics(prepared):
    source = ("oca-metrics", "--parquet", "out/merged.parquet")
    options = (
        "--level",
        "topic",
        "--category-id",
        "Topic 1",
        "--windows",
        1,
        4,
        "--shorten-ids",
        "--header-style",
        "spaces",
    )
    command(*source, "--year", 2020, *options, "--output-file", "o.csv")
    (row,) = read_csv("o.csv")
    # Of 2020 and topic 1: works 4, 16, 28, 40 and 52, the first merged with work 8.
    assert pick(row, "category id", "journal id", "citations window 1y", "citations window 4y") == (
        "Topic 1",
        "S1",
        "0",
        "148",
    )
    assert row["journal id"] == "S1"
    assert f"from {date.today().year} to {date.today().year}" in command(*source, status=1).err
    assert (
        'the field "it\'s"'
        in command(*source, "--year", 2020, "--category-id", "it's", status=1).err
    )
    Path("out/merged_again.parquet").write_bytes(Path("out/merged.parquet").read_bytes())
    assert "would count twice" in command("oca-metrics", "--parquet", "out/m*", status=1).err
    assert "is not readable Parquet" in command("oca-metrics", "--parquet", "o.csv", status=1).err
    assert not list(Path().glob("indicators_*"))


def old_row(number, field, cited, **more):
    """As oca-metrics 0.2.2 writes it: names without ids, and floats with gaps for the years."""
    return {
        "work_id": f"{URL}W{number}",
        "publication_year": 2020,
        "language": "en",
        "doi": f"https://doi.org/10.1/w{number}",
        "journal_id": f"{URL}S1",
        "journal_issn_l": "0000-0001",
        "is_journal_oa": 1,
        "domain": "Health",
        "field": field,
        "subfield": "Genetics",
        "topic": None,
        "topic_score": 0.5,
        "citations_total": cited,
        "citations_2021": float(cited) or None,
    } | more


def test_files_of_oca_metrics_0_2_2_are_valid_input(db):
    Path("old").mkdir()
    first = [
        old_row(1, "Medicine", 1),
        old_row(2, "Medicine", 2, language="pt"),
        old_row(3, "Biology", 0),
    ]
    pq.write_table(pa.Table.from_pylist(first), "old/metrics_2026-01-01_part_0.parquet")
    second = [old_row(1, "Medicine", 4, citations_2022=1.0)]
    pq.write_table(pa.Table.from_pylist(second), "old/metrics_2026-02-01_part_0.parquet")
    article = {
        "collection": ["scl"],
        "pid_v2": ["A"],
        "publication_year": 2020,
        "doi_with_lang": {"pt": "10.1/W2"},
        "doi": "10.1/w1",
        "titles": ["astudy(en)"],
        "document_type": "research-article",
        "journal_title": "Revista",
        "journal_issns": ["0000-0001"],
    }
    write("old.jsonl", [article, article | {"pid_v2": ["B"], "doi": "", "doi_with_lang": {}}])
    integrate("old.jsonl", "old")
    rows = by("work_id", db.parquet(Path("out/merged.parquet")))
    assert set(rows) == {"W1", "W3", "scielo:B"}
    assert pick(rows["W1"], "citations_total", "citations_window_2y", "is_multilingual") == (
        6,
        7,
        1,
    )

    versions = json.dumps({"W1": {"language": "en"}, "W2": {"language": "pt"}})
    old_merged = [
        old_row(1, "Medicine", 6, is_merged=True, oa_individual_works=versions, citations_2022=1.0),
        old_row(3, "Biology", 0),
    ]
    pq.write_table(pa.Table.from_pylist(old_merged), "old-merged.parquet")
    names = (
        "category_id",
        "category_openalex_id",
        "citations_window_2y",
        "is_journal_multilingual",
        "window_2y_is_complete",
    )
    for merged in ("out/merged.parquet", "old-merged.parquet"):
        command("oca-metrics", "--parquet", merged, "--year", 2020, "--level", "subfield")
        assert [pick(row, *names) for row in read_csv("indicators_subfield_2020-2020.csv")] == [
            ("Genetics", "Health > Biology > Genetics", "0", "0", ""),
            ("Genetics", "Health > Medicine > Genetics", "7", "1", ""),
        ]
    write("editorial.jsonl", [article | {"document_type": "editorial"}])
    integrate("editorial.jsonl", "old")
    assert set(by("work_id", db.parquet(Path("out/merged.parquet")))) == {"W3", "scielo:A"}
    write("bad.jsonl", [article, b"{}\n"])
    assert "bad.jsonl: line 2 is not an article" in integrate("bad.jsonl", "old", status=1).err


def test_extracting_one_year_keeps_the_others_and_mixes_no_releases(db):
    def extract(release, years, first, last):
        works = [work(year, year=year) for year in years]
        snapshot = write_snapshot(f"{release}-{first}", works, date=release)
        return command(
            *("oca-prep", "extract-oa", "--base-dir", snapshot, "--output-dir", "oa"),
            *("--start-year", first, "--end-year", last),
        ).err

    def releases():
        rows = db.parquet(*Path("oa").glob("*202?.parquet")).select(
            "publication_year, release_date"
        )
        return {year: str(release) for year, release in rows.fetchall()}

    write("oa/openalex_works_2019.parquet", "mine")
    extract("2026-01-01", (2020, 2021, 2022), 2020, 2022)
    said = extract("2026-06-30", (2020, 2021), 2021, 2021)
    assert releases() == {2020: "2026-06-30", 2021: "2026-06-30", 2022: "2026-01-01"}
    assert "openalex_works_2022.parquet is from another snapshot" in said
    assert Path("oa/openalex_works_2019.parquet").read_text() == "mine"


def test_a_named_file_is_replaced_only_if_it_is_the_commands_own(prepared):
    dump = Path(prepared[1])
    Path("link.jsonl").symlink_to(dump)
    write("notes.csv", "journal_id,note\nS1,mine\n")
    prepare = ("oca-prep", "prepare-scielo", "--input", dump, "--output-jsonl")
    metrics = ("oca-metrics", "--parquet", "out/merged.parquet", "--output-file")
    before = file_versions(".")
    for arguments, message in [
        ((*prepare, dump), "is an input"),
        ((*prepare, "link.jsonl"), "is an input"),
        ((*prepare, "a.jsonl", "--audit-log", dump), "is an input"),
        ((*prepare, "a.jsonl", "--audit-log", "a.jsonl"), "is the name of another output"),
        ((*metrics, "out/merged.parquet"), "is an input"),
        ((*metrics, "notes.csv"), "is not a file as oca-metrics wrote it"),
    ]:
        assert message in command(*arguments, status=1).err
    assert "is an input" in integrate(out="articles.out.jsonl", status=1).err
    assert "is not a file as" in integrate(out="oa/openalex_works_2020.parquet", status=1).err
    assert file_versions(".") == before

    # Without a ledger, as SciELO's oca-metrics leaves them, each is known by its columns.
    command(*metrics, "m.csv", "--year", 2020, "--header-style", "spaces")
    for ledger in Path().rglob(LEDGER):
        ledger.unlink()
    command(*metrics, "m.csv", "--year", 2019)
    command(*prepare, "articles.out.jsonl", "--audit-log", "logs/joins.jsonl")
    command("oca-prep", "extract-oa", "--base-dir", prepared[0], "--output-dir", "oa", *YEARS)
    integrate()
    write("m.csv", Path("m.csv").read_text() + "my total\n")
    assert "has been changed since" in command(*metrics, "m.csv", status=1).err
