"""JSON as people save it: lines, pages, arrays and indented records."""

import gzip
import io
import json

import pytest

from oca_assets.core.errors import InputError
from oca_assets.sources import json_records as reader
from oca_assets_tests.support.inputs import lines, record, work, write
from oca_assets_tests.support.method import Method, by

# An abstract's words are keys too, and text can look like structure.
WORKS = [
    work(n, cited=n, title='Ação "]},\n{\\', abstract_inverted_index={"results": [1]}, fwci=1.5e-7)
    for n in (1, 2, 3)
]
A, B, C = WORKS


def page(*works):
    return {"meta": {"count": 3}, "results": works, "group_by": []}


def indented(*values):
    return "\n".join(json.dumps(value, indent=2, ensure_ascii=False) for value in values)


FORMS = {
    "a page": json.dumps(page(*WORKS)),
    "an indented page": indented(page(*WORKS)).replace("\n", "\r\n"),
    "sorted keys": json.dumps(page(*WORKS), sort_keys=True),
    "a page with other keys": json.dumps({"page": 1, "results": WORKS}),
    "a page a line": lines([page(A, B), page(C), page()]),
    "pages end to end": json.dumps(page(A)) + json.dumps(page(B, C)),
    "a page among lines": lines([A, page(B), [C]]),
    "lines after a page": lines([page(A), B, C]),
    "an array": json.dumps(WORKS),
    "an array with a work a line": "[\n" + ",\n".join(map(json.dumps, WORKS)) + "\n]",
    "an array of pages": indented([page(A, B), page(C)]),
    "an array of arrays": json.dumps([[A, B], [], [C]]),
    "indented works": indented(*WORKS),
    "a byte order mark": indented(WORKS).encode("utf-8-sig"),
    "UTF-16": indented(page(*WORKS)).encode("utf-16"),
    "UTF-16 lines": lines(WORKS).decode().encode("utf-16"),
}


def read(content):
    stream = io.BufferedReader(io.BytesIO(content.encode() if type(content) is str else content))
    arrays = reader.json_records("saved.json", stream, ["results"])
    return [json.loads(line) for array in arrays for line in array.to_pylist()]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_records(form):
    assert read(FORMS[form]) == WORKS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_value_can_be_cut_anywhere_between_two_reads(monkeypatch, encoding):
    monkeypatch.setattr(reader, "_FIRST_LINE_BYTES", 0)
    values = [{"n": 1.5e-7 * n, "ã" * (n % 7): [None, "😀"], "t": n % 2 == 0} for n in range(600)]
    for size in (1, 2, 3, 7):
        monkeypatch.setattr(reader, "_READ_BYTES", size)
        assert read(indented(values).encode(encoding)) == values


def test_the_forms_can_be_mixed_in_a_folder(db):
    write("s/lines.jsonl", [work(4, cited=4), work(2, updated_date="2020-01-01")])
    write("s/pages.json.gz", FORMS["a page a line"])
    write("s/array.json", json.dumps([work(5, updated_date="2020-01-01"), 7, work(5, cited=5)]))
    write("s/W6.json", indented(work(6, cited=6)))
    method = Method(db, "s")
    cited = {id_: row["citations_total"] for id_, row in by("work_id", method.works).items()}
    assert cited == {f"W{n}": n for n in range(1, 7)}
    assert (method.scan.read, method.scan.filtered) == (9, {"older copy": 2})
    assert [reject[:2] for reject in method.scan.rejects.fetchall()] == [("array.json", 2)]


@pytest.mark.parametrize(
    "cut", [b'{"id": "W5", \n', b'{"id": \n', b'{"id": "W\n', b'5", "title": "A"}\n']
)
def test_a_broken_first_line_costs_no_other(db, cut):
    scan = Method(db, write("w.jsonl", [cut, *WORKS])).scan
    assert (scan.read, [reject[1] for reject in scan.rejects.fetchall()]) == (4, [1])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(page(*WORKS))[:-2],
        json.dumps(WORKS)[:-1],
        indented(A)[:-200],
        indented(WORKS).replace('"type":', '"type"'),
        lines([A, json.dumps(page(B, C)).encode()[:-99] + b"\n", A]),
    ],
    ids=["page", "array", "work", "no colon", "page among lines"],
)
def test_a_broken_page_or_array_stops_the_run(content):
    with pytest.raises(InputError, match=r"saved\.json: truncated"):
        read(content)


def test_a_record_in_an_array_has_the_same_limit(monkeypatch):
    monkeypatch.setattr(reader, "MAX_RECORD_BYTES", 1 << 20)
    with pytest.raises(InputError, match="a record is over the limit"):
        read(json.dumps([work(1, title="x" * (8 << 20))]))


def test_pages_of_articlemeta(db):
    pages = [{"meta": {"total": 2}, "objects": [record(pid)]} for pid in "AB"]
    assert set(by("article_id", Method(db, dump=pages).articles)) == {"scielo:A", "scielo:B"}


def test_a_real_page(db, real_data):
    replies = gzip.decompress((real_data / "imports/openalex.replies.jsonl.gz").read_bytes())
    body = max((json.loads(line)["body"] for line in replies.splitlines()), key=len)
    assert read(body) == json.loads(body)["results"]
    assert db.count(Method(db, write("page.json", body)).live) == 200
