"""A search server's 200 is not taken for success. `test_search.py` has the real replies."""

import pytest

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.publishing.search.categories import categories_in
from oca_assets.publishing.search.client import connect
from oca_assets_tests.support.web import Reply, Scripted, serving

WHOLE = {"timed_out": False, "_shards": {"failed": 0}, "hits": {"hits": []}}
REQUESTS = {
    "GET /": lambda client: client.info(),
    "POST /a/_count": lambda client: client.count(index="a"),
    "GET /a/_mapping": lambda client: client.indices.get_mapping(index="a"),
    "POST /a/_search": lambda client: categories_in(client, ["a"], {}),
    "POST /_aliases": lambda client: client.indices.update_aliases(body={"actions": []}),
}


@pytest.mark.parametrize(
    ("request_named", "body", "fault"),
    [
        ("GET /", {"name": "another service"}, "lacks version.number"),
        ("GET /", b"<html>Sign in", "is not JSON"),
        ("POST /a/_count", {"count": 0, "_shards": {"failed": 1}}, "at _shards.failed"),
        ("POST /a/_count", {"_shards": {"failed": 0}}, "lacks count"),
        ("GET /a/_mapping", {}, "at its top level"),
        ("POST /a/_search", WHOLE, "lacks aggregations"),
        ("POST /a/_search", WHOLE | {"timed_out": True}, "at timed_out"),
        ("POST /_aliases", {"acknowledged": False}, "at acknowledged"),
    ],
)
def test_a_partial_or_foreign_reply_is_an_error_that_names_the_request(request_named, body, fault):
    with serving(Scripted(Reply(body))) as server:
        url = server.url.replace("//", "//someone:secret@")
        with pytest.raises(OcaError) as error, connect(url, Settings()) as client:
            REQUESTS[request_named](client)
    assert f"the reply to {request_named} " in str(error.value)
    assert fault in str(error.value)
    assert "secret" not in str(error.value)
