"""ORCID's public data file, in the forms and with the faults that it comes in."""

import gzip
import re
import tarfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from oca_assets.core.database import records
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.files import Location
from oca_assets.sample.xml_forms import (
    LOCKED_RECORD,
    claimed_work,
    element,
    employment,
    orcid_record,
    text,
    write_orcid_archive,
)
from oca_assets.schema.linked import ORCID
from oca_assets.sources.orcid import dump, workers
from oca_assets_tests.support.inputs import write, write_zip

ONE, TWO = "0000-0000-0000-0001", "0000-0000-0000-002X"
PEOPLE = [(ONE, orcid_record(ONE, "Author", "1")), (TWO, orcid_record(TWO, "Author", "2"))]


def load(db, path):
    return dump.ORCID_DUMP.at(Location.parse(path)).load(db, Path.cwd())


def people(loaded):
    return {row["orcid"][-19:]: row for row in records(ORCID.cast(loaded.rows))}


def person(db, document):
    (row,) = people(load(db, write("one.xml", document))).values()
    return row


def archive(documents, name="orcid.tar.gz"):
    return write_orcid_archive(Path(name), documents)


def many(count):
    ids = [f"0000-0000-0001-{number:04d}" for number in range(count)]
    return [(orcid, orcid_record(orcid, works=[claimed_work(f"10.1/{orcid}")])) for orcid in ids]


def test_names(db):
    credit = text("personal-details:credit-name", " A.\n  Ñ & <Co> ")
    other = element("other-name:other-name", text("other-name:content", "A1"))
    more = f"{credit}</person:name>{element('other-name:other-names', other)}"
    row = person(db, PEOPLE[0][1].replace("</person:name>", more))
    assert row["orcid"] == f"https://orcid.org/{ONE}"
    assert (row["name"], row["family_name"], row["other_names"]) == ("A. Ñ & <Co>", "1", ["A1"])
    assert person(db, orcid_record(TWO, "Author", "2"))["name"] == "Author 2"
    assert person(db, orcid_record(TWO, "Author"))["name"] == "Author"
    private = person(db, orcid_record(TWO))
    assert (private["name"], private["dois"], private["employments"]) == (None, [], [])


def test_only_a_works_own_dois_are_kept_and_each_once(db):
    normalized = text("common:external-id-normalized", "10.1/c") + "<common:external-id-value>"
    works = [
        claimed_work("https://doi.org/10.1/A", summaries=["", ""]),
        claimed_work("10.1/a"),
        claimed_work("10.1/b<1>"),
        claimed_work("see 10.1/c").replace("<common:external-id-value>", normalized),
        claimed_work("10.1/book", "part-of"),
        claimed_work("10.1/preprint", "version-of"),
        claimed_work("10.1/handle").replace(">doi<", ">handle<"),
        claimed_work("in press"),
    ]
    document = orcid_record(ONE, works=works)
    assert person(db, document)["dois"] == ["10.1/a", "10.1/b<1>", "10.1/c"]
    other_prefixes = re.sub(r"(</?|xmlns:)(work|activities|common)\b", r"\1x\2", document)
    assert person(db, other_prefixes)["dois"] == ["10.1/a", "10.1/b<1>", "10.1/c"]


@pytest.mark.parametrize("schema", [2, 3])
def test_employments(db, schema):
    jobs = [
        employment("E", "br"),
        employment("A", "BR", 2001, 2002, "ROR", "https://ror.org/036rp1748"),
        employment("B", "CL", 2002, None, "FUNDREF", "http://dx.doi.org/10.13039/5"),
        employment("C", "US", 2003, None, "GRID", "grid.1.a"),
        employment("D", "US", 2004, None, "RINGGOLD", "3471"),
    ]
    document = orcid_record(ONE, employments=jobs)
    if schema == 2:
        document = re.sub("</?activities:affiliation-group>", "", document)
    assert [tuple(job.values()) for job in person(db, document)["employments"]] == [
        (2001, 2002, "A", "BR", "ROR", "https://ror.org/036rp1748"),
        (2002, None, "B", "CL", "FUNDREF", "https://doi.org/10.13039/5"),
        (2003, None, "C", "US", "GRID", "grid.1.a"),
        (2004, None, "D", "US", "RINGGOLD", "3471"),
        (None, None, "E", "BR", None, None),
    ]


def test_every_member_is_accounted_for(db):
    gone = text("history:deactivation-date", "2020-01-01") + "</history:history>"
    documents = [
        (ONE, orcid_record(ONE, "Old", updated="2020-01-01T00:00:00.000Z")),
        *PEOPLE,
        ("cut", PEOPLE[0][1][:-40]),
        ("no-id", orcid_record("0000-1")),
        *[("locked", LOCKED_RECORD)] * 20,  # more than may be rejected
        ("gone", PEOPLE[1][1].replace("002X", "0003").replace("</history:history>", gone)),
    ]
    loaded = load(db, archive(documents))
    assert {k: row["name"] for k, row in people(loaded).items()} == {
        ONE: "Author 1",
        TWO: "Author 2",
    }
    assert loaded.read == 26
    assert loaded.filtered == {"locked or unavailable": 20, "deactivated": 1, "older copy": 1}
    assert sorted(loaded.rejects.fetchall()) == [
        ("orcid.tar.gz", 4, "cut.xml: not valid XML"),
        ("orcid.tar.gz", 5, "it has no ORCID iD"),
    ]


def test_every_packing_gives_the_same_people(db):
    packed = archive(PEOPLE)
    for orcid, document in PEOPLE:
        write(f"loose/{'long' * 30}/{orcid}.xml", "\ufeff" + document)
    write("loose/README.txt", "not a record")
    for form in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT):
        with tarfile.open(f"{form}.tar", "w", format=form) as tar:
            tar.add("loose")
    write("download/ORCID_2025_10_summaries.tar.gz", gzip.decompress(packed.read_bytes()))
    write("download/ORCID_2025_10_activities_X.tar.gz", "never opened")
    forms = [
        *("loose", f"{tarfile.GNU_FORMAT}.tar", f"{tarfile.PAX_FORMAT}.tar", "download"),
        write_zip("all.zip", {"summaries.tar.gz": packed.read_bytes()}),
        write_zip("files.zip", {f"{orcid}.xml": document for orcid, document in PEOPLE}),
    ]
    expected = people(load(db, packed))
    for path in forms:
        loaded = load(db, path)
        assert (people(loaded), loaded.read) == (expected, 2), path


@pytest.mark.parametrize(
    "damage",
    [
        lambda tar: gzip.compress(tar)[:-20],
        lambda tar: tar[:700],
        lambda tar: tar[: tar.index(b"summaries/02X")],
        lambda tar: tar.replace(b"summaries/02X", b"summaries/03X"),
        lambda tar: tar + tar,
    ],
    ids=["gzip", "in a member", "between members", "header", "two archives"],
)
def test_a_damaged_archive_is_refused(db, damage):
    path = write("damaged", damage(gzip.decompress(archive(PEOPLE).read_bytes())))
    with pytest.raises(InputError, match=r"damaged: (truncated or corrupt|has data after the end)"):
        load(db, path)


def test_an_archive_of_activities_is_refused_at_once(db):
    path = archive([(ONE, '<work xmlns="http://www.orcid.org/ns/work"/>')])
    with pytest.raises(InputError, match="use ORCID's summaries file"):
        dump.ORCID_DUMP.at(Location.parse(path)).try_first_records(db)


def test_a_member_past_the_limit_is_rejected_unread(db, monkeypatch):
    monkeypatch.setattr(dump, "_MAX_RECORD_BYTES", 5000)
    loaded = load(db, archive([("huge", "x" * 5001), *PEOPLE]))
    assert len(people(loaded)) == 2
    assert loaded.rejects.fetchall()[0][2] == "huge.xml: it is too large to be a record"


@pytest.mark.slow
def test_workers_lose_no_record(db, monkeypatch):
    monkeypatch.setattr(workers, "_BATCH_DOCUMENTS", 7)
    db.execute("SET threads = 3")
    found = people(load(db, archive(many(100))))
    assert {k: row["dois"] for k, row in found.items()} == {k: [f"10.1/{k}"] for k, _ in many(100)}


@pytest.mark.slow
def test_a_worker_that_dies_stops_the_read(db, monkeypatch):
    monkeypatch.setattr(workers, "_BATCH_DOCUMENTS", 7)
    monkeypatch.setattr(workers.record, "__file__", str(write("dies.py", "raise SystemExit(9)")))
    db.execute("SET threads = 2")
    with pytest.raises(OcaError, match="ended with status 9"):
        load(db, archive(many(100)))


def test_real_records(db, real_data):
    path = real_data / "entities/ORCID_2022_10_summaries.tar.gz"
    loaded = load(db, path)
    found = people(loaded)
    assert (loaded.read, len(found), sum(loaded.filtered.values())) == (8, 7, 1)
    with tarfile.open(path) as tar:
        roots = [ElementTree.parse(tar.extractfile(m)).getroot() for m in tar if m.isfile()]
    for root in roots:
        if row := found.get(root.get("path", "/")[1:]):
            # From the summaries, which the reader never parses.
            own = root.findall(".//{*}work-summary/{*}external-ids/*[{*}external-id-type='doi']")
            assert set(row["dois"]) == {
                each.findtext("{*}external-id-normalized")
                for each in own
                if each.findtext("{*}external-id-relationship") == "self"
            }
            assert len(row["employments"]) == len(root.findall(".//{*}employment-summary"))
