import re
import tomllib
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest
from pydantic import ValidationError

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.imports.demo.dspace_http import Reply
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.dspace.holdings import read_holdings
from oca_assets.imports.dspace.people import read_people
from oca_assets.schema.import_records import Person
from oca_assets_tests.support import web
from oca_assets_tests.support.dspace_stand_in import ORCID, FaultyDSpace, without

STATES = ("archived", "withdrawn", "workflow", "workspace")


@pytest.fixture
def dspace():
    with FaultyDSpace() as server:
        server.largest_page, articles = 2, server.add_collection("Articles")
        for state in (*STATES, "archived", "archived"):
            server.add_item(articles, {"dc.title": [f"One that is {state}"]}, state)
        server.add_item(articles, {}, "workspace")
        server.person = server.add_person("Known", "Kim", f"https://orcid.org/{ORCID}")
        yield server


def test_rest_gives_every_state_that_the_account_may_see(dspace):
    repository = Repository(url=dspace.url)
    harvest = read_holdings(repository, dspace.settings)
    assert sorted(record.state for record in harvest.records) == ["archived", "archived", *STATES]
    assert all(record.title.endswith(record.state) for record in harvest.records)
    assert (harvest.read, harvest.filtered) == (8, {"not a work": 1, "no title and no DOI": 1})
    assert not harvest.warnings

    dspace.is_administrator = False
    for settings, warning in ((dspace.settings, "not an administrator"), (Settings(), "not seen")):
        harvest = read_holdings(repository, settings)
        assert [record.state for record in harvest.records] == ["archived"] * 3
        assert warning in harvest.warnings[0]
    uuid = dspace.person.uuid
    assert read_people(repository, Settings()) == [Person(uuid, "Known", "Kim", ORCID, uuid=uuid)]
    assert not dspace.writes


def test_tasks_and_submissions_that_embed_no_item_are_followed(dspace):
    (item,) = (item for item in dspace.items.values() if item.state == "workflow")
    task = {"type": "pooltask", "id": 1, "_embedded": {"workflowitem": dspace.as_submission(item)}}
    result = {"_embedded": {"objects": [{"_embedded": {"indexableObject": task}}]}}
    result["page"] = {"totalPages": 1, "totalElements": 1}
    reply = Reply({"_embedded": {"searchResult": result}})
    replies = {"workflow": reply, "supervision": Reply({}, 403)}
    dspace.fault = lambda request: replies.get(request.params.get("configuration"))
    records = read_holdings(Repository(url=dspace.url), dspace.settings).records
    assert [record.source_id for record in records if record.state == "workflow"] == [item.uuid]


def test_a_short_list_or_another_site_is_an_error(dspace):
    dspace.fault = lambda request: request.params.update(page="0")
    with pytest.raises(OcaError, match="gave 2 of the 4 items"):
        read_holdings(Repository(url=dspace.url), Settings())
    dspace.requests.clear()
    dspace.fault = lambda request: Reply(b"<html>")
    with pytest.raises(OcaError, match="is not the REST API of DSpace 7"):
        read_holdings(Repository(url=dspace.url), dspace.settings)
    assert len(dspace.requests) == 1


@pytest.mark.parametrize(
    "key", ["searchResult", "objects", "indexableObject", "totalElements", "metadata", "withdrawn"]
)
def test_a_search_reply_that_lacks_a_key_is_not_an_empty_repository(dspace, key):
    dspace.spoil = lambda request, reply: replace(reply, body=without(reply.body, key))
    with pytest.raises(OcaError, match=f"reply to GET /discover/search/objects.* lacks .*{key}"):
        read_holdings(Repository(url=dspace.url), Settings())


def oai(inside):
    return web.Reply(
        f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{inside}</OAI-PMH>'.encode()
    )


def dim_page(number, token):
    return oai(f"""<ListRecords><record><header><identifier>oai:x:1/{number}</identifier></header>
    <metadata><dim xmlns="http://www.dspace.org/xmlns/dspace/dim">
    <field mdschema="dc" element="title">A &amp; B</field>
    <field mdschema="dc" element="date" qualifier="accessioned">2024-01-01T00:00:00Z</field>
    <field mdschema="dc" element="date" qualifier="issued">2019-05</field>
    <field mdschema="dc" element="identifier" qualifier="doi">DOI: 10.1234/AB{number}</field>
    </dim></metadata></record>
    <resumptionToken completeListSize="2">{token}</resumptionToken></ListRecords>""")


def from_oai(*replies):
    with web.serving(web.Scripted(*replies)) as server:
        return read_holdings(Repository(oai_url=server.url), Settings())


def test_oai_pages_are_followed_and_counted():
    records = from_oai(dim_page(1, "a/b"), dim_page(2, "")).records
    assert [(r.source_id, r.title, r.date, r.doi) for r in records] == [
        (f"1/{number}", "A & B", "2019-05", f"10.1234/ab{number}") for number in (1, 2)
    ]
    for replies, message in [
        ([dim_page(1, "")], "gave 1 of the 2"),
        ([dim_page(1, "again")], "in a circle"),
        ([dim_page(1, "a"), oai('<error code="badResumptionToken"/>')], "badResumptionToken"),
        ([oai("<ListRecords/>")], r"GET \?verb=ListRecords&metadataPrefix=dim lacks ListRecords"),
        ([oai("<ListRecords><record/></ListRecords>")], "lacks a record's header.identifier"),
        (
            [web.Reply(re.sub(rb"(?s)<metadata>.*</metadata>", b"", dim_page(1, "").body))],
            "metadata$",
        ),
        ([web.Reply(b"<html><p>")], "not OAI-PMH's XML"),
    ]:
        with pytest.raises(OcaError, match=message):
            from_oai(*replies)


def from_csv(text):
    Path("export.csv").write_text(text)
    return read_holdings(Repository(csv="export.csv"), Settings())


def test_the_export_has_languages_authorities_and_dois_in_citations():
    harvest = from_csv(
        "id,dc.title,dc.title[en],dc.contributor.author[],dc.identifier.citation,"
        "dc.identifier.other,dc.relation.doi,dspace.entity.type\n"
        '1,,One,"Known, K.::virtual::7::600||Wu, Y.||Wu, Y.",J 1 (doi:10.1016/S01(02)3-X).,,,\n'
        "2,Two,,,,WOS:000123456700001||2-s2.0-85,10.1234/the.book,\n"
        "3,Somebody,,,,,,Person\n"
    )
    one, two = harvest.records
    assert (one.title, one.doi) == ("One", "10.1016/s01(02)3-x")
    assert [author.name for author in one.authors] == ["Known, K.", "Wu, Y.", "Wu, Y."]
    assert one.filled == ("dc.contributor.author", "dc.identifier.citation", "dc.title")
    assert (two.doi, two.ids) == (None, ("wos:000123456700001", "scopus:2-s2.0-85"))
    for text, message in [("id,name\n1,a", "no dc.title"), ("id,dc.title\n1,a,b", "more cells")]:
        with pytest.raises(OcaError, match=message):
            from_csv(text)


def test_the_section_takes_addresses_as_people_give_them():
    template = files("oca_assets.imports.dspace").joinpath("template.toml").read_text()
    assert Repository(**tomllib.loads(template)["repository"]) == Repository()
    for ending in ("", "/", "/home", "/server/#/server/api", "/server/api/"):
        assert Repository(url=f"https://X.example{ending}").url == "https://x.example/server/api"
    for typed, message in [
        ({"url": "https://me:secret@x.example"}, "must not hold a password"),
        ({"url": "x.example"}, "starts with https://"),
        ({"fields": {"dois": "dc.x"}}, "did you mean doi"),
        ({"fields": {"doi": "../x"}}, "not a metadata field"),
    ]:
        with pytest.raises(ValidationError, match=message) as error:
            Repository(**typed)
        assert "secret" not in str(error.value)


def test_an_items_other_titles_and_the_dois_of_its_versions_are_read():
    own, version, references = from_csv(
        "id,dc.title[pt],dc.title[en],dc.title.alternative,dc.identifier.doi,dcterms.hasVersion,dc.relation\n"
        "1,Um,One,Uno,10.1234/ours,https://doi.org/10.5555/A,\n"
        "2,Two,,,,doi:10.5555/b,\n"
        "3,Three,,,,,10.5555/c||10.5555/d\n"
    ).records
    assert (own.title, own.other_titles) == ("Um", ("Uno", "One"))
    assert (own.doi, own.ids) == ("10.1234/ours", ("doi:10.5555/a",))
    assert (version.doi, references.doi) == ("10.5555/b", None)
    with pytest.raises(OcaError, match=r"export\.csv: lists no items"):
        from_csv("id,dc.title\n")
