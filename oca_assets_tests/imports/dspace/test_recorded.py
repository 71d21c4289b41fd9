"""Real servers' replies, served from loopback."""

import json
import re
from dataclasses import replace

import pytest

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.imports.demo.dspace_http import Reply
from oca_assets.imports.deposit.destinations import Destinations
from oca_assets.imports.dspace import replies as shapes
from oca_assets.imports.dspace.client import DSpaceClient
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.dspace.holdings import read_holdings
from oca_assets.imports.dspace.items import works_among
from oca_assets.imports.dspace.search import item_from
from oca_assets_tests.imports.dspace.test_holdings import from_oai, oai
from oca_assets_tests.support import web
from oca_assets_tests.support.dspace_stand_in import FaultyDSpace


@pytest.fixture
def recorded(real_data):
    return lambda name: json.loads((real_data / f"imports/dspace{name}.json").read_bytes())


@pytest.fixture
def dspace():
    with FaultyDSpace() as server:
        yield server


def test_search_pages(recorded, dspace):
    pages = [recorded("10_search_objects"), recorded("10_search_objects_page1")]
    dspace.fault = lambda request: Reply(
        pages[min(int(request.params["page"]), 1)] if request.path else recorded("10_root")
    )
    with pytest.raises(OcaError, match="gave 4 of the 21 items"):
        read_holdings(Repository(url=dspace.url), Settings())
    for page in pages:
        page["_embedded"]["searchResult"]["page"] |= {"totalPages": 2, "totalElements": 4}
    records = read_holdings(Repository(url=dspace.url), Settings()).records
    assert [(r.source_id[:8], r.year, r.doi, r.authors[0].family) for r in records] == [
        ("0157eef4", 2016, None, "Schmidt"),
        ("5f116a15", None, None, "Guinot"),  # issued "04/05/16"
        ("866d5671", 2016, "10.1146/annurev-med-090514-013832", "Marengo"),
        ("8dfa3d48", 1997, None, "Simmons"),
    ]


def test_single_replies_and_lists(recorded, dspace):
    collections = recorded("10_community_collections")
    collections["page"]["totalPages"] = 1
    replies = {
        "": Reply(recorded("8_cris_root")),
        "item": Reply(recorded("10_item")),
        "gone": Reply(recorded("10_404"), 404),
        "bundles": Reply(recorded("10_bundles")),
        "bitstreams": Reply(recorded("10_bitstreams")),
        "authn/status": Reply(recorded("10_authn_status_authenticated")),
        "core/collections": Reply(collections),
    }
    books = "0f58a9e3-254a-4a38-a6ea-8c1922762475"
    dspace.collections[books] = replace(dspace.add_collection("Books"), uuid=books)
    dspace.fault = lambda request: replies.get(request.path)
    with DSpaceClient(dspace.url, dspace.settings) as client:
        assert client.root().cris_version == "cris-2024.02.04"
        assert client.find("gone", shapes.Item) is None
        item = item_from(client.read("item", shapes.Item))
        assert item.url == "https://demo.dspace.org/handle/10673/1263"
        assert works_among([item], Repository()).filtered == {"not a work": 1}  # it is a Journal
        for kind, name in (("bundles", "ORIGINAL"), ("bitstreams", "Test.pdf")):
            assert [each["name"] for each in client.entries(kind, kind, dict)] == [name]
        account = client.read("authn/status", shapes.Status).account
        assert account.id == "335647b6-8a52-4ecb-a8c1-7ebabb199bda"
        found = Destinations(client, Repository())["123456789/4"]
        assert (found.uuid, found.entity_type, found.why_draft) == (books, "Publication", None)


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("10_authn_login_401", 401, "refused the login"),
        ("10_authn_status_anonymous", 200, "refused the login"),
        ("9_authn_login_403_csrf", 403, "the CSRF token was refused"),
    ],
)
def test_failed_logins(recorded, dspace, name, status, message):
    dspace.fault = lambda request: request.method == "POST" and Reply(recorded(name), status)
    with pytest.raises(OcaError, match=message):
        read_holdings(Repository(url=dspace.url), dspace.settings)


def test_oai_replies(real_data):
    lines = (real_data / "imports/dspace_oai.replies.jsonl").read_text().splitlines()
    listed, no_match, deleted, *identifiers = (
        web.Reply(json.loads(line)["body"].encode()) for line in lines
    )
    records = from_oai(oai('<error code="cannotDisseminateFormat"/>'), listed).records
    assert len(records) == len(re.findall(b"<record>", listed.body)) == 58
    (first,) = (record for record in records if record.source_id == "1721.1/140717")
    assert (first.title, first.date, first.authors[0].name) == (
        "Doubles",
        "1984-10",
        "Brody, Martin",
    )
    assert from_oai(no_match).read == 0
    assert from_oai(deleted).filtered == {"deleted": 1}
    for reply in identifiers:
        with pytest.raises(OcaError, match="not a list of OAI-PMH records"):
            from_oai(reply)


def test_the_metadata_export(real_data):
    harvest = read_holdings(Repository(csv=real_data / "imports/dspace_export.csv"), Settings())
    records = {record.source_id: record for record in harvest.records}
    assert harvest.read == len(records) == 14
    assert (records["26"].doi, records["26"].year) == ("10.7290/v79g5jr7", 2014)
    assert (records["6"].doi, records["6"].date) == (None, "2015-01-01")
    assert [a.family for a in records["28"].authors] == ["Fernandez", "Eaker", "Swauger", "Davis"]
