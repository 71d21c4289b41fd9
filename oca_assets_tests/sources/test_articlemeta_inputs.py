"""Every form that a dump comes in."""

import json

import bson
import pytest

from oca_assets.core.errors import InputError
from oca_assets_tests.support.inputs import TITLE, lines, record, write
from oca_assets_tests.support.method import Method, by, pick

DUMP = [
    record("A", "10.1/a", ["Ação contra a dengue"]),
    record("B", None, [TITLE], 2019, collection="spa"),
]
BSON = b"".join(map(bson.encode, DUMP))
WRAPPED = [
    d
    | {
        "_id": {"$oid": "0" * 24},
        "publication_year": {"$numberInt": d["publication_year"]},
        "created_at": {"$date": "2020-01-01T00:00:00Z"},
    }
    for d in DUMP
]
FORMS = {
    "articles.bson": BSON,
    "articles.bson.gz": BSON,
    "misnamed.jsonl": BSON,
    "export.jsonl": WRAPPED,
    "export.jsonl.gz": b"\xef\xbb\xbf" + lines(DUMP).replace(b"\n", b"\r\n\r\n"),
    "array.json": json.dumps(WRAPPED, indent=2),
    "json_string.jsonl": [d | {"article": json.dumps(d["article"])} for d in DUMP],
    "literal.jsonl": [d | {"article": repr(d["article"])} for d in DUMP],
    "whole_literal.jsonl": [{"code": d["code"], "article": repr(d)} for d in DUMP],
}


def summary(method):
    names = ("collection", "publication_year", "doi", "title", "journal_issns")
    return {id_: pick(row, *names) for id_, row in by("article_id", method.articles).items()}


EXPECTED = {
    "scielo:A": (["scl"], 2020, "10.1/a", "Ação contra a dengue", ["0000-0001"]),
    "scielo:B": (["spa"], 2019, None, TITLE, ["0000-0001"]),
}


@pytest.mark.parametrize("name", FORMS)
def test_forms(db, name):
    assert summary(Method(db, dump=write(name, FORMS[name]))) == EXPECTED


def test_a_mongodump_folder(db):
    write("dump/articlemeta/articles.bson", BSON)
    write("dump/articlemeta/journals.bson", bson.encode({"code": "x"}))
    assert summary(Method(db, dump="dump")) == EXPECTED


def test_bson_whose_length_looks_like_json(db):
    document = DUMP[0] | {"body": ""}
    document["body"] = "x" * ((ord("[") - len(bson.encode(document))) % 256)
    data = bson.encode(document)
    assert data.startswith(b"[")
    assert set(summary(Method(db, dump=write("a", data)))) == {"scielo:A"}


def test_values_are_found_where_old_records_keep_them(db):
    old = {
        "code": "S1",
        "code_title": [None, "1111-222x"],
        "article": {
            "v992": "arg",
            "v223": [{"_": "19990203"}],
            "doi": "10.1/old",
            "v12": [{"t": "Old", "l": "es"}],
        },
        "title": {"v35": [{"_": "PRINT"}], "v935": [{"_": "3333-4444"}]},
    }
    bare = {"article": {"v880": [{"_": "S2"}], "v65": [{"_": "20010000"}]}}
    assert summary(Method(db, dump=[old, bare])) == {
        "scielo:S1": (["arg"], 1999, "10.1/old", "Old", ["1111-222X", "3333-4444"]),
        "scielo:S2": ([], 2001, None, None, []),
    }


def test_bad_records_are_listed_and_code_is_never_run(db, tmp_path):
    bad = [
        b"{oops\n",
        {"article": {}},
        {"code": "C", "article": {}},
        {"code": "D", "article": "open('ran', 'w')"},
        b"[" * 100_000 + b"\n",
        b"7\n",
    ]
    method = Method(db, dump=[DUMP[0], *bad, DUMP[1], DUMP[1]])
    assert summary(method) == EXPECTED
    reasons = [reason for _, _, reason in method.dump.rejects.order("position").fetchall()]
    starts = [
        "not valid JSON",
        "no PID",
        "C has no year",
        "article is neither",
        "nested too",
        "not an object",
    ]
    assert [reason[: len(start)] for reason, start in zip(reasons, starts, strict=True)] == starts
    assert (method.dump.read, method.dump.filtered) == (9, {"exact repeat": 1})
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BSON[:-9], "truncated"),
        (BSON + b"\xff\xff\xff\x7f", "truncated or corrupt"),
        (lines(DUMP)[:-9], "truncated"),
        (json.dumps(DUMP)[:-9], "truncated"),
        (bytes.fromhex("6de29981") + BSON, "mongorestore --archive"),
        (b"", "holds no records"),
        (b"[]", "holds no records"),
        (b"{}\n" * 11, "11 of 11 records are unusable"),
    ],
    ids=range(8),
)
def test_a_dump_that_cannot_be_used_is_named(db, content, message):
    with pytest.raises(InputError, match=f"the-dump: .*{message}"):
        summary(Method(db, dump=write("the-dump", content)))
