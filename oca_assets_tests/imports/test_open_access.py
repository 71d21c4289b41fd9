"""Unpaywall and PDFs. Every address here is that of a server on loopback that the test starts."""

import gzip
import hashlib
import json
import os
import re
import socket
from pathlib import Path

import pytest

from oca_assets.imports.config import Config
from oca_assets.imports.enrich import public_web
from oca_assets.imports.enrich.open_access import NO_EMAIL, UNANSWERED, with_access
from oca_assets.imports.enrich.pdfs import NoPdfError, fetch_pdf
from oca_assets.imports.enrich.public_web import public_session
from oca_assets.schema.import_records import Access, OwnFile, Publication, Record
from oca_assets_tests.support.dspace_stand_in import without
from oca_assets_tests.support.web import Reply, Service, serving

PDF = b"%PDF-1.4\n" + b"x" * 3000 + b"\n%%EOF\n"


class Site(Service):
    def __init__(self):
        super().__init__()
        self.pages = {"/a.pdf": Reply(PDF)}

    def answer(self, request):
        return self.pages.get(request.path, Reply({"error": True}, 404))

    def describe(self, doi, *copies):
        locations = [
            {"license": licence, "version": f"{version}Version", "url_for_pdf": self.url + path}
            for licence, version, path in copies
        ]
        reply = {"doi": doi, "oa_status": "hybrid", "oa_locations": locations}
        self.pages[f"/{doi}"] = Reply(reply | {"best_oa_location": locations[0]})

    def access(self, *dois, email="library@example.org", is_demo=True, file=None):
        config = {"institution": {"name": "U", "email": email}, "files": {"licences": "CC BY"}}
        works = [Publication(Record("wos", "1", doi=doi, file=file), (), "new", "") for doi in dois]
        folders = Path("replies"), Path("pdfs")
        done = with_access(works, Config.model_validate(config), self.url, *folders, is_demo)
        return [each.access for each in done]


@pytest.fixture
def site():
    with serving(Site()) as service:
        yield service


def fetched(url, stand_in=None):
    with public_session(stand_in) as session:
        return Path("pdfs", fetch_pdf(session, url, Path("pdfs"), 0.01)).read_bytes()


def test_only_a_copy_under_a_listed_licence_is_fetched_and_only_once(site):
    closed = ("cc-by-nc-nd", "published", "/closed.pdf")
    site.describe("10.1/a", closed, (None, "published", "/closed.pdf"))
    site.describe("10.1/b#?", closed, ("cc-by", "accepted", "/a.pdf"), ("cc-by", "published", "/x"))
    site.describe("10.1/c", ("cc-by", "submitted", "/closed.pdf"))
    site.describe("10.1/shared", ("cc-by", "published", "/closed.pdf"))
    dois = ("10.1/a", "10.1/b#?", "10.1/c", "10.1/unknown", "10.1/shared", "10.1/shared", None)
    a, b, *others = found = site.access(*dois)

    assert (a.status, a.licence, a.pdf) == ("hybrid", "cc-by-nc-nd", None)
    assert (b.licence, b.version) == ("cc-by", "acceptedVersion")
    assert Path("pdfs", b.pdf).read_bytes() == PDF
    assert all(each.note and not each.pdf for each in others)
    assert "/closed.pdf" not in [request.path for request in site.requests]

    site.requests.clear()
    assert site.access(*dois) == found
    assert not site.requests
    for kept in Path("replies").glob("*.json"):
        os.utime(kept, (0, 0))
    site.describe("10.1/a", ("cc-by", "published", "/a.pdf"))  # the embargo has ended
    assert site.access("10.1/a")[0].pdf


def test_unpaywall_needs_an_address_that_it_accepts(site):
    assert site.access("10.1/a", email=None) == [Access(note=NO_EMAIL)]
    assert not site.requests
    site.pages["/10.1/a"] = Reply({}, 422)
    assert "institution.email" in site.access("10.1/a")[0].note
    site.pages["/10.1/a"] = Reply(b"<html>Sign in")
    assert "not Unpaywall's" in site.access("10.1/a")[0].note
    assert not list(Path().glob("replies/*.json"))


@pytest.mark.parametrize("key", ["oa_locations", "oa_status", "license", "url_for_pdf"])
def test_a_reply_that_lacks_a_key_does_not_pass_for_a_closed_work(site, key):
    site.describe("10.1/a", ("cc-by", "published", "/a.pdf"))
    site.pages["/10.1/a"].body = without(site.pages["/10.1/a"].body, key)
    (found,) = site.access("10.1/a")
    assert found.status is None
    assert re.match(f"{UNANSWERED}.*the reply to GET /10.1/a lacks .*{key}", found.note)
    site.pages["/10.1/a"] = Reply(b"null")
    assert "is not of the expected form" in site.access("10.1/a")[0].note
    assert not list(Path().glob("replies/*.json"))


def test_recorded_replies_of_unpaywall(site, real_data):
    for line in (real_data / "imports/unpaywall.replies.jsonl").read_text().splitlines():
        recorded = json.loads(line)
        path = recorded["url"].partition("/v2")[2].partition("?")[0]
        site.pages[path] = Reply(recorded["body"].encode(), recorded["status"])
    # The hit has no licence, so its link is not followed.
    hit, miss = site.access("10.1001/jamadermatol.2015.3091", "10.000/nodata")
    assert (hit.status, hit.licence, hit.version) == ("bronze", None, "publishedVersion")
    assert miss == Access(note="Unpaywall does not know the DOI")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(b"<html>%PDF- %%EOF", headers={"content-type": "application/pdf"}), "not a PDF"),
        (Reply(b""), "not a PDF"),
        (Reply(PDF[:2000]), "cut short"),
        (Reply(PDF, is_cut=True), "broke off"),
        (Reply(PDF * 4), "larger than 0.01 MB"),
        (Reply(gzip.compress(PDF * 99), headers={"content-encoding": "gzip"}), "larger than"),
        (Reply(PDF, 403), "answered 403"),
        (Reply(b"", 302, {"location": "/x"}), "without end"),
        (Reply(b"", 302, {"location": "file:///a.pdf"}), "not a web address"),
    ],
)
def test_a_file_is_kept_only_if_it_is_a_whole_pdf_of_bounded_size(site, reply, cause):
    site.pages["/x"] = reply
    with pytest.raises(NoPdfError, match=cause):
        fetched(f"{site.url}/x", site.url)
    assert not list(Path("pdfs").rglob("*.pdf"))


def test_a_passing_failure_is_tried_again(site):
    site.pages["/x"] = Reply(b"", 503)
    with pytest.raises(NoPdfError):
        fetched(f"{site.url}/x", site.url)
    site.pages["/x"] = Reply(b"moved", 302, {"location": "/a.pdf"})
    assert fetched(f"{site.url}/x", site.url) == PDF


def test_a_private_address_is_never_asked(site):
    port = site.url.rpartition(":")[2]
    hosts = ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]", "x@127.0.0.1")
    urls = [f"{scheme}://{host}:{port}/a.pdf" for host in hosts for scheme in ("http", "https")]
    with serving(Site()) as allowed:
        allowed.pages["/x"] = Reply(b"", 302, {"location": f"{site.url}/a.pdf"})
        for url in (*urls, f"{allowed.url}/x"):
            with pytest.raises(NoPdfError, match="its address is private"):
                fetched(url, allowed.url)
    assert not site.requests

    site.describe("10.1/a", ("cc-by", "published", "/a.pdf"))
    assert site.access("10.1/a", is_demo=False)[0].note == "its address is private"
    assert [request.path for request in site.requests] == ["/10.1/a"]


def test_a_proxy_is_not_asked_for_a_private_address(site, monkeypatch):
    with serving(Site()) as proxy:
        for name, value in {"http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}.items():
            monkeypatch.setenv(name, value)
        with pytest.raises(NoPdfError, match="its address is private"):
            fetched(f"{site.url}/a.pdf")
    assert not proxy.requests


def test_a_name_is_resolved_once_and_is_sent_no_password(site, monkeypatch):
    asked, resolve = [], socket.getaddrinfo

    def to_loopback(host, *arguments, **options):
        asked.append(host)
        return resolve("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", to_loopback)
    monkeypatch.setattr(public_web, "is_public", lambda address: True)
    Path("netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", "netrc")
    assert fetched(site.url.replace("127.0.0.1", "localhost") + "/a.pdf") == PDF
    assert asked == ["localhost", "127.0.0.1"]
    assert "Authorization" not in site.requests[0].headers


def test_unpaywall_is_left_alone_after_three_failures_and_its_kept_replies_still_count(site):
    site.describe("10.1/kept", ("cc-by", "published", "/a.pdf"))
    site.access("10.1/kept")
    dois = [f"10.1/{n}" for n in range(5)]
    site.pages |= {f"/{doi}": Reply({}, 422) for doi in dois}
    site.requests.clear()
    *failed, kept = site.access(*dois, "10.1/kept")
    assert all(each.note.startswith(UNANSWERED) for each in failed)
    assert (len(site.requests), kept.licence, bool(kept.pdf)) == (3, "cc-by", True)


def test_a_record_brings_its_own_file_under_a_listed_licence(site):
    site.pages["/data"] = Reply(table := b"a,b\n1,2\n")

    def own(name, path, content, licence="cc-by"):
        file = OwnFile(site.url + path, name, hashlib.md5(content).hexdigest(), licence)
        return site.access("10.5281/zenodo.1", email=None, file=file)[0]

    assert "is not the one that the record lists" in own("x.csv", "/data", b"other").note
    assert "cc-by-nc, is not listed" in own("x.csv", "/data", table, "cc-by-nc").note
    for name, path, content in (("Paper.PDF", "/a.pdf", PDF), ("../x.csv", "/data", table)):
        found = own(name, path, content)
        assert (found.licence, Path(found.pdf).suffix) == ("cc-by", name[-4:].lower())
        assert Path("pdfs", found.pdf).read_bytes() == content
