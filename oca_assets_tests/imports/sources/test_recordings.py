"""Real export files, and real replies served again on loopback."""

import gzip
import json
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.imports.institution import Institution
from oca_assets.imports.sources.config import Sources
from oca_assets.imports.sources.exports.read import read_export
from oca_assets.imports.sources.harvest import harvest_apis
from oca_assets.schema.import_records import OwnFile
from oca_assets_tests.support.web import Reply, Scripted, serving

KEYS = {f"{api}_api_key": "a-made-up-key" for api in ("wos", "wos_starter", "scopus", "openalex")}


@pytest.fixture
def recorded(real_data):
    def read(name):
        data = (real_data / "imports" / name).read_bytes()
        if ".jsonl" not in name:
            return json.loads(data)
        lines = (gzip.decompress(data) if name.endswith(".gz") else data).splitlines()
        return list(map(json.loads, lines))

    return read


def replay(api, *replies, **options):
    replies = [each if isinstance(each, Reply) else Reply(each) for each in replies]
    with serving(Scripted(*replies)) as server:
        sources = Sources(**{api: {"url": server.url, "query": "q", "per_second": 1e6, **options}})
        day, now = date(2026, 1, 1), datetime.now(UTC)
        found = harvest_apis(
            sources, Institution(name="X"), Settings(**KEYS), day, day, Path(), now
        )
    for failure in found.failures.values():
        raise OcaError(failure)
    assert found.rejects == []
    return found


def test_the_three_older_wos_files_hold_the_same_records(real_data):
    plain, utf8, utf16 = (
        read_export(real_data / f"imports/wos_{name}.txt")
        for name in ("plain", "tab_utf8", "tab_utf16")
    )
    assert len({record.key for record in plain.records}) == 50
    assert plain.records == utf8.records == utf16.records
    assert plain.records[0].affiliations[1].name == "Stanford Univ, Stanford, CA 94305 USA"


def test_current_wos_export(real_data):
    records = read_export(real_data / "imports/wos_plain_2026.txt").records
    assert (len(records), records[0].type, records[0].date) == (
        8,
        "Article; Early Access",
        "2026-02-25",
    )
    assert [(each.name, each.orcid) for each in records[2].authors] == [
        ("Aria, Massimo", "0000-0002-8517-9411"),
        ("Cuccurullo, Corrado", "0000-0002-7401-8575"),
    ]


@pytest.mark.parametrize(
    ("name", "count", "key", "kind", "authors"),
    [
        ("wos.ris", 50, "wos:000082252000006", "JOUR", 4),
        ("scopus.ris", 10, "scopus:2-s2.0-85214459603", "Article", 6),
        ("scopus_2026.csv", 8, "scopus:2-s2.0-105030721984", "Article", 4),
        ("scopus_older.csv", 58, "scopus:2-s2.0-27344436659", "Review", 10),
    ],
)
def test_other_exports(real_data, name, count, key, kind, authors):
    found = read_export(real_data / "imports" / name)
    first = found.records[0]
    assert found.read == len({record.key for record in found.records}) == count
    assert (first.key, first.type, len(first.authors)) == (key, kind, authors)
    assert all(r.source == first.source and r.title and r.year for r in found.records)


def test_wos_expanded(recorded):
    first, second, *others = replay("wos", recorded("wos_expanded.json")).records
    assert (len(others), first.volume, first.issue, first.pages) == (6, "442", "1-2", "37-46")
    assert (first.date, second.date, second.doi) == ("2009-08-01", "2004", "10.3354/meps267195")
    assert first.authors[2].orcid == "0000-0001-8190-4498"
    assert "Universidad de Antofagasta" in [place.name for place in first.authors[0].affiliations]
    assert replay("wos", recorded("wos_expanded_empty.json")).read == 0
    with pytest.raises(OcaError, match="OCA_WOS_API_KEY was refused"):
        replay("wos", Reply(recorded("wos_expanded_401.json"), 401))


def test_wos_starter(recorded):
    page, empty = recorded("wos_starter.json"), recorded("wos_starter_empty.json")
    with pytest.raises(OcaError, match="gave 50 records where it counts 7,405"):
        replay("wos_starter", page)
    page["metadata"]["total"] = 50
    records = replay("wos_starter", page).records
    assert (len(records), records[0].doi, records[0].date) == (50, "10.1145/3529755", "2023-06")
    assert replay("wos_starter", empty).read == 0
    with pytest.raises(OcaError, match="Illegal tag name"):
        replay("wos_starter", Reply(recorded("wos_starter_400.json"), 400))


def test_scopus(recorded):
    found = replay("scopus", *(recorded(f"scopus_complete_{n}.json") for n in (1, 2)))
    assert (found.read, len(found.records), found.filtered) == (50, 42, {"read before": 8})
    first = found.records[0]
    assert (len(first.authors), first.issns) == (24, ("0930-7575", "1432-0894"))  # of 25 listed
    assert [(r.source_id, len(r.authors)) for r in found.records if r.authors_cut] == [
        ("2-s2.0-84885226725", 66)
    ]
    page = recorded("scopus_standard.json")
    page["search-results"]["opensearch:totalResults"] = "50"
    book, *others = replay("scopus", page, subscriber=False).records
    assert (len(others), book.isbns) == (49, ("9783110750508", "9783110750584"))
    assert (book.authors[0].family, book.authors_cut) == ("Sumithra", True)


def test_crossref(recorded):
    replies = recorded("crossref.replies.jsonl.gz")
    lists = [json.loads(reply["body"]) for reply in replies if reply["status"] == 200]
    dois = {work["DOI"].lower() for page in lists for work in page["message"]["items"]}
    for page in lists:  # as one list, in which a cursor repeats
        page["message"] |= {"total-results": len(dois), "next-cursor": "the same"}
    assert {record.doi for record in replay("crossref", *lists).records} == dois
    for reply in replies:
        if reply["status"] != 200:
            with pytest.raises(OcaError, match=f"answered {reply['status']}"):
                replay("crossref", Reply(reply["body"].encode(), reply["status"]))


def test_openalex(recorded):
    replies = recorded("openalex.replies.jsonl.gz")
    page = json.loads(replies[-1]["body"])
    with pytest.raises(OcaError, match="gave 200 records where it counts 422"):
        replay("openalex", page)
    page["meta"]["count"] = 200
    records = replay("openalex", page).records
    assert [r.year for r in records] == [work["publication_year"] for work in page["results"]]
    with pytest.raises(OcaError, match="OCA_OPENALEX_API_KEY was refused"):
        replay("openalex", Reply(json.loads(replies[2]["body"]), 401))


def test_zenodo_old_and_new_and_another_inveniordm(recorded):
    hits = recorded("zenodo_search_2022.json")["hits"]["hits"] + [
        json.loads(reply["body"])
        for name in ("zenodo", "inveniordm")
        for reply in recorded(f"{name}_records.replies.jsonl")
    ]
    records = replay("zenodo", {"hits": {"total": 17, "hits": hits}}).records
    assert len(records) == 17
    assert [
        (r.type, r.ids, r.authors[0].family) for r in (records[0], records[5], records[11])
    ] == [
        ("dataset", ("doi:10.5072/zenodo.1041245",), "Lambrechts"),
        ("dataset", ("doi:10.5281/zenodo.3723939",), "Banda"),
        ("publication-blogpost", ("doi:10.64000/2vyah-dc583",), "Bowman"),
    ]


def test_which_of_a_zenodo_records_files_is_its_own():
    def own(kind, *names, access="open"):
        files = [
            {"key": n, "checksum": "md5:0a", "links": {"self": f"https://z/{n}"}} for n in names
        ]
        about = {"title": "T", "resource_type": {"type": kind}, "access_right": access}
        about |= {
            "license": {"id": "CC-BY-4.0"},
            "grants": [{"code": "7", "funder": {"name": "F"}}],
        }
        hits = [{"id": 1, "files": files, "metadata": about}]
        (record,) = replay("zenodo", {"hits": {"total": 1, "hits": hits}}).records
        assert record.funders == ("F [7]",)
        return record.file

    assert own("poster", "a.pdf", "a.pptx") == OwnFile("https://z/a.pdf", "a.pdf", "0a", "cc-by")
    assert own("dataset", "a.csv").name == "a.csv"
    assert own("dataset", "a.csv", "readme.pdf") is None
    assert own("publication", "a.pdf", "b.pdf") is None
    assert own("publication", "a.pdf", access="restricted") is None


def test_inveniordm_lists_a_file_by_its_name():
    entry = {"id": "a", "links": {"files": "https://z/files"}, "access": {"status": "open"}}
    entry["metadata"] = {"title": "T", "rights": [{"id": "cc0-1.0"}]}
    entry["files"] = {"entries": {"a b.pdf": {"key": "a b.pdf", "checksum": "md5:0a"}}}
    (record,) = replay("zenodo", {"hits": {"total": 1, "hits": [entry]}}).records
    assert record.file == OwnFile("https://z/files/a%20b.pdf/content", "a b.pdf", "0a", "cc0")
