"""The clients against replies and records of the real services."""

import gzip
import json
from datetime import date
from pathlib import Path

import pytest

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.sources.articlemeta.document import extract
from oca_assets.sources.fetch.articlemeta_api import ArticleMetaApi, articlemeta_client
from oca_assets.sources.fetch.folder import Replies
from oca_assets.sources.fetch.openalex_api import OpenAlex, openalex_client
from oca_assets.sources.fetch.query import Query
from oca_assets.sources.fetch.works import selected_fields
from oca_assets_tests.sources.fetch.world import fetch, saved
from oca_assets_tests.support.articlemeta_stand_in import ArticleMetaStandIn
from oca_assets_tests.support.method import Method
from oca_assets_tests.support.web import Reply, Scripted, serving


@pytest.fixture(scope="module")
def recorded(real_data):
    with gzip.open(real_data / "imports/openalex.replies.jsonl.gz") as file:
        replies = [json.loads(line) for line in file]

    def reply(url_part):
        found = next(reply for reply in replies if url_part in reply["url"])
        return Reply(found["body"].encode(), found["status"], found["headers"])

    return reply


def ask(question, *replies):
    with serving(Scripted(*replies)) as service:
        settings = Settings(openalex_api_url=service.url, openalex_api_key="some-key")
        with openalex_client(settings) as client:
            return question(OpenAlex(client, Replies(Path("replies")))), service.requests


def test_counts_groups_and_single_works_are_read(recorded):
    assert ask(lambda api: api.count("type:article"), recorded("select=ids"))[0] == 148174
    groups, requests = ask(lambda api: api.groups("any:any", "type"), recorded("group_by"))
    assert (groups["https://openalex.org/types/article"], len(requests)) == (130804, 2)
    work, _ = ask(lambda api: api.record("works/W4234567890", "id"), recorded("W4234567890"))
    assert work["doi"] == "https://doi.org/10.4018/jnn.20180101"


def test_a_cursor_is_followed_and_the_total_is_checked(recorded):
    page = recorded("AND+finance")

    def read(api):
        with pytest.raises(OcaError, match="gave 200 records where it counts 422"):
            api.listing("works", {"filter": "any:any"})

    cursors = [request.params.get("cursor") for request in ask(read, page)[1]]
    assert cursors[:3] == [None, "*", json.loads(page.body)["meta"]["next_cursor"]]


def test_refusals_say_why(recorded):
    with pytest.raises(OcaError, match="DOESNTEXIST is not a valid select field"):
        ask(lambda api: api.record("works/W1", "DOESNTEXIST"), recorded("DOESNTEXIST"))
    with pytest.raises(OcaError, match="the key in OCA_OPENALEX_API_KEY was refused"):
        ask(lambda api: api.count("type:article"), recorded("rate-limit"))


@pytest.mark.parametrize(("kind", "typed"), [("issn", "0000-0001"), ("country", "BR")])
def test_the_api_has_every_field_that_is_selected(recorded, kind, typed):
    message = json.loads(recorded("DOESNTEXIST").body)["message"]
    valid = message.partition("are: ")[2].rstrip(".").split(", ")
    query = Query.of(kind, [typed], Settings(), date.today())
    assert set(selected_fields(query).split(",")) <= set(valid)


def test_real_works_give_the_same_rows_when_they_are_fetched(recorded, serve, db):
    works = json.loads(recorded("AND+finance").body)["results"]
    serve(works)
    years = {"start_year": 1990, "end_year": 2010}
    whole = Method(db, works, **years).works
    issns = [issn for (issn,) in whole.select("journal_issn_l").distinct().fetchall() if issn]
    issns = sorted(issns)[:10]
    fetch("--issn", *issns, "--start-year", 1990, "--end-year", 2010)
    fetched = Method(db, saved("works"), **years).works
    expected = whole.filter(f"journal_issn_l IN {issns}").order("work_id").fetchall()
    assert len(expected) >= 10
    assert fetched.filter(f"journal_issn_l IN {issns}").order("work_id").fetchall() == expected


def test_real_documents_lose_nothing_that_is_read(real_data):
    lines = (real_data / "articlemeta/articles.jsonl").read_text().splitlines()
    # The API gives every document these three keys, which some of the samples lack.
    documents = [
        {"code": str(n), "collection": "scl"} | json.loads(line) | {"code_title": ["0000-0001"]}
        for n, line in enumerate(lines)
    ]
    by_key = {(each["code"], each["collection"]): each for each in documents}
    with serving(ArticleMetaStandIn(list(by_key.values()))) as service:
        client = articlemeta_client(Settings(articlemeta_api_url=f"{service.url}/api/v1"))
        api = ArticleMetaApi(client, Replies(Path("replies")))
        fetched = api.documents(["0000-0001"], lambda *_: None)
    assert list(map(extract, fetched)) == [extract(by_key[key]) for key in sorted(by_key)]
