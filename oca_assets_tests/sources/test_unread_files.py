"""No file that could hold works is skipped, or misread, without a word."""

import bz2
import json
import lzma
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from oca_assets.core.errors import InputError
from oca_assets.schema.articles import SCIELO_ARTICLES
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets_tests.support.inputs import (
    URL,
    lines,
    record,
    work,
    write,
    write_manifest,
    write_parquet,
    write_snapshot,
    write_zip,
)
from oca_assets_tests.support.method import Method, by, unread

COMPRESSORS = {
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": partial(pa.compress, codec="zstd", asbytes=True),
    "lz4": partial(pa.compress, codec="lz4", asbytes=True),
}


def numbers(method):
    return sorted(by("work_number", method.live))


@pytest.mark.parametrize("has_manifest", [False, True])
def test_parts_in_any_compression(db, has_manifest):
    for n, (ending, compress) in enumerate(COMPRESSORS.items()):
        # Parallel compressors write several streams into one file.
        streams = compress(lines([work(n)])) + compress(lines([work(n + 10)]))
        write(f"s/works/updated_date=2026-01-01/part_{n}.{ending}", streams)
    write("s/works/deleted_ids.csv.bz2", bz2.compress(b"work_id\nW13\n"))
    if has_manifest:
        write_manifest("s/works")
    method = Method(db, "s")
    assert (numbers(method), method.scan.warnings) == ([0, 1, 2, 3, 10, 11, 12], [])


@pytest.mark.parametrize("ending", COMPRESSORS)
def test_a_cut_part_in_any_compression_is_refused(db, ending):
    write(f"s/part.{ending}", COMPRESSORS[ending](lines([work(1)]))[:-3])
    with pytest.raises(InputError, match=f"part.{ending}: truncated"):
        numbers(Method(db, "s"))


def test_a_file_with_another_name_is_told_by_its_content(db):
    write("s/works", [work(1)])
    write("s/page 2.txt", json.dumps({"meta": {}, "results": [work(2)]}, indent=1))
    write_parquet("s/third.pq", [work(3)])
    write("s/corrections.csv", "action,pid,work_id\nlink,A,W1\n")
    write("s/README.md", "The work W1 is here.")
    method = Method(db, "s")
    assert numbers(method) == [1, 2, 3]
    assert unread(OPENALEX_SCAN, "s") == ["not read, as it does not hold works: corrections.csv"]


def test_files_that_are_no_part_of_the_release_are_named():
    write_snapshot("s", [work(1)])
    write("s/data/jsonl/works/updated_date=2020-01-01/part_0000.gz", [work(2)])
    assert unread(OPENALEX_SCAN, "s") == [
        "not read, as the manifest does not list it: updated_date=2020-01-01/part_0000.gz"
    ]
    write("t/works/a.jsonl", [work(1)])
    write("t/more/b.jsonl", [work(2)])
    (warning,) = unread(OPENALEX_SCAN, "t")
    assert warning.endswith("t/works: more/b.jsonl")


def test_a_file_beside_the_articlemeta_dump_is_named():
    write("d/articles.bson.gz", [record("A")])
    write("d/articles.metadata.json.gz", "{}")
    write("d/newer.jsonl", [record("B")])
    assert unread(SCIELO_ARTICLES, "d") == [
        "not read, as the dump is articles.bson.gz: newer.jsonl"
    ]


def test_a_link_to_a_missing_part_stops_the_run(db):
    write("s/part_0.gz", [work(1)])
    Path("s/part_1.gz").symlink_to("other-disk/part_1.gz")
    with pytest.raises(InputError, match=r"part_1\.gz: cannot be read"):
        numbers(Method(db, "s"))


OWN_COLUMNS = {key: work(1)[key] for key in ("id", "type", "publication_year", "cited_by_count")}
OPENALEXR = OWN_COLUMNS | {"source_id": f"{URL}S1"}
PANDAS = OWN_COLUMNS | {"primary_topic.id": f"{URL}T1", "locations": work(1)["locations"]}


def parquet(row):
    return lambda path: pq.write_table(pa.Table.from_pylist([row]), path)


def saved(content):
    return lambda path: write(path, content)


@pytest.mark.parametrize("given", ["file", "folder"])
@pytest.mark.parametrize(
    ("name", "save", "message"),
    [
        ("w.csv", saved(f"id,publication_year\n{URL}W1,2020\n"), r"flattened table \(CSV\)"),
        ("w.tsv.gz", saved("Work ID\tCitation count\nW1\t5\n"), r"flattened table \(CSV\)"),
        ("w.parquet", parquet(OPENALEXR), "flattened table, with no nested primary_location"),
        ("w.parquet", parquet(OWN_COLUMNS), "flattened table, with no nested primary_location"),
        ("w.parquet", parquet(PANDAS), "flattened table, with no nested primary_topic"),
        ("w.jsonl", saved([PANDAS]), "flattened table, with no nested primary_topic"),
        ("w.json", saved(json.dumps([OPENALEXR])), "flattened table"),
        ("w.zip", lambda path: write_zip(path, {"w.jsonl": lines([work(1)])}), "archive"),
        ("w.7z", saved(b"7z\xbc\xaf\x27\x1c"), "unpack"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_refused_by_name(db, given, name, save, message):
    write("s/good.jsonl", [work(2)])
    save(f"s/{name}")
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        numbers(Method(db, f"s/{name}" if given == "file" else "s"))
