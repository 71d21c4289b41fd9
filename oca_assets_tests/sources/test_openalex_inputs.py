"""Every form that a snapshot comes in, and what is done with a damaged one."""

import gzip
import json
from pathlib import Path

import pytest

from oca_assets.core.database import records
from oca_assets.core.errors import InputError
from oca_assets.sources.lines import MAX_RECORD_BYTES
from oca_assets_tests.support.inputs import (
    URL,
    lines,
    source,
    topic,
    work,
    write,
    write_manifest,
    write_parquet,
    write_snapshot,
)
from oca_assets_tests.support.method import Method, by, pick

WORKS = [work(1, cited=3, by_year={2021: 2}), work(2, cited=5), work(3, primary_topic=None)]
CITED = {"W1": 3, "W2": 5, "W3": 0}


def cited(method):
    return {id_: row["citations_total"] for id_, row in by("work_id", method.works).items()}


@pytest.mark.parametrize(
    ("file", "manifest_date", "path"),
    [
        ("data/works/updated_date=2022-05-01/0000_part_00.gz", None, "."),
        ("data/works/updated_date=2025-05-01/part_000.gz", None, "data/works"),
        ("data/works/updated_date=2026-01-01/part_0000.gz", None, "data"),
        ("data/jsonl/works/updated_date=2026-06-01/part_0000.gz", "2026-06-30", "."),
        ("data/jsonl/works/updated_date=2026-06-01/part_0000.gz", "2026-06-30", "data/jsonl"),
        ("legacy-data/works/updated_date=2025-05-01/part_000.gz", None, "."),
    ],
)
def test_layouts(db, file, manifest_date, path):
    written = write(f"s/{file}", WORKS)
    write_manifest(written.parents[1], manifest_date)
    write("s/data/authors/updated_date=2026-01-01/part_000.gz", [{"id": f"{URL}A1"}] * 20)
    write(written.parents[1] / "updated_date=2020-01-01/vacated.gz", [work(9)])
    assert cited(Method(db, f"s/{path}")) == CITED


@pytest.mark.parametrize("name", ["works.jsonl", "works.jsonl.gz", 'it\'s [a] "b"=c*/x.json'])
def test_a_single_file_or_a_plain_folder(db, name):
    path = write(f"s/{name}", WORKS)
    write("s/README.txt", "not works")
    write("s/._works.jsonl", b"\0\5\x16\7")
    assert cited(Method(db, path)) == cited(Method(db, "s")) == CITED


def test_parquet_gives_the_rows_of_json(db):
    write_parquet("p/data/parquet/works/updated_date=2026-03-01/part_0000.parquet", WORKS)
    write_manifest("p/data/parquet/works")
    from_parquet = Method(db, "p")
    assert by("work_number", from_parquet.live) == by("work_number", Method(db, WORKS).live)
    assert pick(by("work_id", from_parquet.works)["W1"], "topic_score", "citations_2021") == (
        0.9871,
        2,
    )


def test_a_parquet_column_of_another_shape_is_refused(db):
    write_parquet("empty.parquet", [work(1, locations=None)])
    assert cited(Method(db, "empty.parquet")) == {"W1": 0}
    write_parquet("text.parquet", [work(1, counts_by_year='[{"year": 2021}]')])
    with pytest.raises(InputError, match="column counts_by_year has an unexpected type"):
        cited(Method(db, "text.parquet"))


def test_of_several_trees_only_the_newest_is_read(db):
    write_snapshot("s", WORKS, date="2026-10-14")
    write_parquet("s/data/parquet/works/updated_date=2026-03-01/part_0000.parquet", [work(8)])
    write_manifest("s/data/parquet/works", "2026-06-30")
    write("s/legacy-data/works/updated_date=2025-01-01/part_000.gz", [work(9)])
    assert cited(Method(db, "s")) == CITED


def test_deleted_and_merged_lists(db):
    write_snapshot("s", [*WORKS, work(4), work(2, updated_date="2020-01-01")])
    deleted = f"work_id,deleted_date\n{URL}W2,2026-09-01\n{URL}W77,2026-09-01\noops,\n"
    write("s/data/jsonl/works/deleted_ids.csv.gz", deleted)
    merged = f'id,merge_into_id,merge_date\r\n"{URL}W3",{URL}W1,2027-01-01\r\n{URL}W2,{URL}W1,\r\n'
    write("s/data/jsonl/works/merged_ids.csv.gz", merged)
    method = Method(db, "s")
    assert cited(method) == {"W1": 3, "W4": 0}
    assert method.scan.filtered == {"deleted": 1, "merged away": 1, "older copy": 1}
    assert method.scan.rejects.fetchall() == [("deleted_ids.csv.gz", 4, "not an OpenAlex work id")]
    assert method.scan.read == 2 + 3 + 1


@pytest.mark.parametrize("path", ["s", "s/data/works"])
def test_the_old_merged_ids_folder(db, path):
    write("s/data/works/updated_date=2025-01-01/part_000.gz", WORKS)
    write(
        "s/data/merged_ids/works/2024-01-01.csv.gz",
        "merge_date,id,merge_into_id\n2024-01-01,W2,W1\n",
    )
    assert cited(Method(db, path)) == {"W1": 3, "W3": 0}


def test_a_missing_or_wrong_sized_file_stops_the_run(db):
    write_snapshot("s", WORKS, [work(4)])
    second = write("s/data/jsonl/works/updated_date=2026-03-01/part_0001.gz", [work(4), work(5)])
    with pytest.raises(InputError, match=r"part_0001.gz: has \d+ bytes, but the manifest says"):
        cited(Method(db, "s"))
    second.unlink()
    with pytest.raises(InputError, match=r"part_0001\.gz: is in the manifest but missing"):
        cited(Method(db, "s"))


def test_quirks_of_real_releases_are_not_rejects(db):
    bare = {"source": source(1, issn="1234-567x", issn_l=None)}
    quirky = work(
        1,
        primary_location=bare,
        locations=[None, bare],
        counts_by_year=[None, {"year": 2021, "cited_by_count": 2}],
    )
    quirky["primary_topic"] = topic() | {"field": {"id": 27, "display_name": "Medicine"}}
    surrogate = json.dumps(
        work(2, title="a\ud83d b \U0001f600 \\ud800", abstract="\udc00")
    ).encode()
    deep = json.dumps(work(3)).encode()[:-1] + b', "x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}"
    content = (
        b"\xef\xbb\xbf" + json.dumps(quirky).encode() + b"\r\n\n  \n" + surrogate + b"\n" + deep
    )
    method = Method(db, write("works.jsonl", content))
    live = by("work_number", method.live)
    assert (method.scan.read, db.count(method.scan.rejects)) == (3, 0)
    assert live[1]["journals"][0]["issns"] == ["1234-567X"]
    assert pick(by("work_id", method.works)["W1"], "field_id", "citations_2021") == ("fields/27", 2)
    assert live[2]["title"] == "a b \U0001f600 \\ud800"


def test_a_bad_record_is_listed_and_costs_no_neighbour(db):
    bad = {
        "not valid JSON in UTF-8": b'{"id": "W5", \n',
        "id is not an OpenAlex work id": work(5, id=f"{URL}A5"),
        "publication_year is not a number": work(6, year="soon"),
        "cited_by_count is not a count": work(7, cited=-1),
        "counts_by_year is not a list": work(8, counts_by_year={"2021": 3}),
        "counts_by_year has an entry that is not a year and a count": work(
            9, by_year={2021: "many"}
        ),
        "locations is not a list": work(10, locations="none"),
        "primary_topic is not an object": work(11, primary_topic="T1"),
        "updated_date is not a date": work(12, updated_date="yesterday"),
    }
    method = Method(
        db, write("w.jsonl", [WORKS[0], b"\n", *bad.values(), b'{"id": "\xff"}\n', *WORKS[1:]])
    )
    assert cited(method) == CITED
    reasons = [*bad, "not valid JSON in UTF-8"]
    assert sorted(method.scan.rejects.fetchall()) == [
        ("w.jsonl", n, r) for n, r in enumerate(reasons, 3)
    ]
    assert method.scan.read == 13


@pytest.mark.parametrize(
    ("good", "bad", "fails"), [(1, 10, False), (10_988, 11, True), (10_989, 11, False)]
)
def test_many_rejects_fail_the_file(db, good, bad, fails):
    method = Method(
        db, write("w.gz", [work(0), *({"id": f"W{n}"} for n in range(1, good))] + [b"junk\n"] * bad)
    )
    if fails:
        with pytest.raises(InputError, match=r"w\.gz: 11 of 10,999 records are unusable"):
            db.count(method.live)
    else:
        assert db.count(method.live) == good


def wrong_checksum(data):
    return data[:-8] + bytes([data[-8] ^ 1]) + data[-7:]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("w.gz", gzip.compress(lines(WORKS))[:-20]),
        ("w.gz", wrong_checksum(gzip.compress(lines(WORKS)))),
        ("w.gz", b""),
        ("w.jsonl", lines(WORKS)[:-20]),
        ("w.parquet", b"PAR1 and then nothing"),
    ],
    ids=["cut gzip", "checksum", "empty gzip", "cut lines", "parquet"],
)
def test_a_truncated_or_corrupt_file_fails_by_name(db, name, content):
    write("s/good.gz", WORKS)
    Path("s", name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: truncated"):
        cited(Method(db, "s"))


def test_a_line_past_the_limit_is_refused(db):
    write("w.gz", lines(WORKS) + b"x" * (2 * MAX_RECORD_BYTES))
    with pytest.raises(InputError, match="a line is over the limit of 64 MiB"):
        cited(Method(db, "w.gz"))


def test_all_real_records_load(db, real_data):
    works = [
        json.loads(line)
        for path in real_data.glob("openalex/*.gz")
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]
    method = Method(db, real_data / "openalex")
    assert (method.scan.read, records(method.scan.rejects)) == (len(works), [])
    newest = {
        w["id"]: w for w in sorted(works, key=lambda w: (w["updated_date"], w["cited_by_count"]))
    }
    del newest[f"{URL}W4285719527"]  # OpenAlex's placeholder
    live = {
        f"{URL}W{number}": row["citations_total"]
        for number, row in by("work_number", method.live).items()
    }
    assert live == {id_: w["cited_by_count"] for id_, w in newest.items()}
