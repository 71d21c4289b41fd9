"""Items from DSpace's search, public or not."""

from collections.abc import Iterator

from oca_assets.core.errors import OcaError
from oca_assets.core.http import HttpError, Params
from oca_assets.core.progress import log
from oca_assets.sources.dspace.client import DSpaceClient, Json
from oca_assets.sources.dspace.items import Item
from oca_assets.sources.imports.values import at, listed

# The account's own submissions, its tasks as a reviewer, and for an administrator everybody's
# submissions and the withdrawn and private items. DSpace has `supervision` from 7.5.
_NOT_PUBLIC = ("workspace", "workflow", "supervision", "undiscoverable")
_SUBMISSIONS = {
    "workspaceitem": ("workspace", "submission/workspaceitems"),
    "workflowitem": ("workflow", "workflow/workflowitems"),
}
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
            if name == "workspace" or error.status not in (400, 403, 404, 422):
                raise


def item_from(body: Json, state: str | None = None) -> Item:
    metadata = {
        field: [str(at(value, "value") or "") for value in listed(values)]
        for field, values in (body.get("metadata") or {}).items()
    }
    if body.get("entityType"):
        metadata["dspace.entity.type"] = [body["entityType"]]
    links = [uri for uri in metadata.get("dc.identifier.uri", ()) if body.get("handle")]
    url = next((uri for uri in links if uri.endswith(body["handle"])), None)
    state = state or ("withdrawn" if body.get("withdrawn") else "archived")
    return Item(body["uuid"], metadata, state, url, body.get("handle"))


def _search(client: DSpaceClient, params: Params) -> list[Item]:
    """All that match. An item that is missed would be deposited again, so the count is checked."""
    for _ in range(_ATTEMPTS):
        found: dict[tuple[object, object], Item | None] = {}
        totals = [0]
        pages = client.pages("discover/search/objects", params, ("_embedded", "searchResult"))
        for number, page in enumerate(pages, 1):
            totals.append(at(page, "page", "totalElements") or 0)
            for hit in listed(at(page, "_embedded", "objects")):
                body = at(hit, "_embedded", "indexableObject")
                # The index can still list what has been deleted. That hit is empty.
                name = (body.get("type"), body.get("id")) if body else (None, len(found))
                found[name] = _item(client, body) if body else None
            if number % 50 == 0:
                log.info(f"{client.name}: read {len(found):,} of {totals[-1]:,} items")
        if len(found) >= max(totals):
            return [item for item in found.values() if item]
    raise OcaError(
        f"{client.name}: its search gave {len(found):,} of the {max(totals):,} items that it "
        "counts; try again, or set `oai_url` or `csv` in [repository]"
    )


def _item(client: DSpaceClient, body: Json) -> Item | None:
    if body.get("type") in ("pooltask", "claimedtask"):
        task = f"workflow/{body['type']}s/{int(body['id'])}/workflowitem"
        body = at(body, "_embedded", "workflowitem") or client.find(task) or {}
    if body.get("type") in _SUBMISSIONS:
        state, path = _SUBMISSIONS[body["type"]]
        item = at(body, "_embedded", "item") or client.find(f"{path}/{int(body['id'])}/item")
        return item_from(item, state) if item else None
    return item_from(body) if body.get("type") == "item" else None
