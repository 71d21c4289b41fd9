"""Items from DSpace's search, public or not."""

from collections.abc import Iterator
from typing import TypeVar
from urllib.parse import quote

from oca_assets.core.errors import OcaError
from oca_assets.core.http import HttpError, Params, request_name
from oca_assets.core.progress import log
from oca_assets.imports.dspace import replies
from oca_assets.imports.dspace.client import NOT_FOR_US, PAGE_SIZE, DSpaceClient
from oca_assets.imports.dspace.items import Item
from oca_assets.imports.sources.values import at

T = TypeVar("T")

# The account's own submissions, its tasks as a reviewer, and for an administrator everybody's
# submissions and the withdrawn and private items. DSpace has `supervision` from 7.5, and
# before that answers with the public items.
_NOT_PUBLIC = ("workspace", "workflow", "supervision", "undiscoverable")
_SUBMISSIONS = {
    "workspaceitem": ("workspace", "submission/workspaceitems"),
    "workflowitem": ("workflow", "workflow/workflowitems"),
}
_PATH = "discover/search/objects"
_ATTEMPTS = 3


def public_items(client: DSpaceClient, query: str | None = None) -> list[Item]:
    # Oldest first, so that an item that arrives meanwhile moves no other to a page already read.
    params = {"dsoType": "item", "sort": "dc.date.accessioned,ASC"}
    return _search(client, params | ({"query": query} if query else {}))


def other_items(client: DSpaceClient, query: str | None = None) -> Iterator[Item]:
    """The drafts, items in review and withdrawn items that the account may see."""
    for name in _NOT_PUBLIC:
        params = {"configuration": name, "embed": "item,workflowitem/item"}
        try:
            yield from _search(client, params | ({"query": query} if query else {}))
        except HttpError as error:
            if name == "workspace" or error.status != 403:
                raise


def item_from(body: replies.Item, state: str | None = None) -> Item:
    metadata = body.texts | ({"dspace.entity.type": [body.entity_type]} if body.entity_type else {})
    links = metadata.get("dc.identifier.uri", ())
    url = next((uri for uri in links if body.handle and uri.endswith(body.handle)), None)
    state = state or ("withdrawn" if body.withdrawn else "archived")
    return Item(body.uuid, metadata, state, url, body.handle)


def _search(client: DSpaceClient, params: Params) -> list[Item]:
    """All that match. An item that is missed would be deposited again, so the count is checked."""
    for _ in range(_ATTEMPTS):
        found: dict[tuple[str, object], Item | None] = {}
        number, pages, total, empty = 0, 1, 0, 0
        while number < pages:
            asked = {**params, "page": number, "size": PAGE_SIZE}
            result = client.read(_PATH, replies.SearchResult, asked)
            request = request_name("GET", _PATH, asked)
            for hit in result.hits:
                if hit.found:
                    found[hit.found.type, hit.found.id] = _item(client, hit.found, request)
                else:
                    empty += 1
            number, pages, total = (
                number + 1,
                result.page.total_pages,
                max(total, result.page.total),
            )
            if number % 50 == 0:
                log.info(f"{client.name}: read {len(found):,} of {total:,} items")
        if empty and not found and "query" not in params and "configuration" not in params:
            # A stale index has some empty hits, but a repository's whole list is not made of them.
            raise client.bad_reply(request, "lacks _embedded.indexableObject in every hit")
        if len(found) + empty >= total:
            return [item for item in found.values() if item]
    raise OcaError(
        f"{client.name}: its search gave {len(found) + empty:,} of the {total:,} items that it "
        "counts; try again, or set `oai_url` or `csv` in [repository]"
    )


def _item(client: DSpaceClient, found: replies.Indexed, request: str) -> Item | None:
    """None for what is no item, such as a collection, and for what is gone or hidden."""

    def related(owner: replies.Indexed, path: str, name: str, shape: type[T]) -> T | None:
        if body := at(owner.model_extra, "_embedded", name):
            return client.checked(body, shape, request)
        path = f"{path}/{quote(str(owner.id), '')}/{name}"
        return client.find(path, shape, absent=(204, *NOT_FOR_US))

    if found.type in ("pooltask", "claimedtask"):
        submission = related(found, f"workflow/{found.type}s", "workflowitem", replies.Indexed)
        return _item(client, submission, request) if submission else None
    if found.type in _SUBMISSIONS:
        state, path = _SUBMISSIONS[found.type]
        item = related(found, path, "item", replies.Item)
        return item_from(item, state) if item else None
    if found.type == "item":
        return item_from(client.checked(found.model_extra, replies.Item, request))
    return None
