"""Which items a search of the stand-in for DSpace finds."""

import re
from collections.abc import Iterable

from oca_assets.imports.demo.dspace_content import Item
from oca_assets.imports.demo.dspace_http import Refusal, Request

# dspace/config/spring/api/discovery.xml: each configuration's states, and its own sort field.
_DEFAULT = (("archived",), "dc.date.accessioned")
_CONFIGURATIONS = {
    "administrativeView": (("archived", "withdrawn"), "dc.date.accessioned"),
    "undiscoverable": (("withdrawn",), "dc.date.accessioned"),
    "workspace": (("archived", "workspace", "workflow"), "lastModified"),
    "workflow": ((), "lastModified"),  # a reviewer's tasks, of which the account has none
    "workflowAdmin": (("workflow",), "score"),
    "supervision": (("workspace", "workflow"), "score"),
}
_RESOURCE_TYPES = {"workspace": "workspaceitem", "workflow": "xmlworkflowitem"}
_TERM = re.compile(r'(?:([\w.]+):)?(?:"((?:[^"\\]|\\.)*)"|((?:[^\s()"\\]|\\.)+))')


def found(items: Iterable[Item], request: Request, is_administrator: bool) -> list[Item]:
    params, name = request.params, request.params.get("configuration", "")
    states, own_sort = _CONFIGURATIONS.get(name, _DEFAULT)
    # DiscoverQueryBuilder.java refuses a sort field or a filter that is not configured.
    sort = params.get("sort", "score").partition(",")[0]
    if sort not in ("score", "dc.title", "dc.date.issued", own_sort):
        raise Refusal(422, "Invalid search request")
    if "f.entityType" in params and own_sort != "dc.date.accessioned":
        raise Refusal(400, "Bad Request")
    # SolrServiceWorkspaceWorkflowRestrictionPlugin.java.
    if name.startswith(("work", "supervision")) and not request.is_logged_in:
        raise Refusal(500)
    sees_all = request.is_logged_in and is_administrator and name != "workspace"
    entity_type = params.get("f.entityType", "").partition(",")[0]
    resource_type = params.get("dsoType", "").lower()
    return [
        item
        for item in items
        if item.state in states
        and (item.is_ours if name == "workspace" else sees_all or item.state == "archived")
        and resource_type in ("", _RESOURCE_TYPES.get(item.state, "item"))
        and params.get("scope") in (None, item.collection.uuid)
        and entity_type in ("", *item.values("dspace.entity.type"))
        and _matches(item, params.get("query", ""))
    ]


def _matches(item: Item, query: str) -> bool:
    """A small part of Solr's syntax: words and phrases, in any field or in one, with AND and OR."""
    if _TERM.sub("", query).strip("() "):
        raise Refusal(400, "Request is invalid or incorrect")
    alternatives = [True]
    for name, phrase, word in _TERM.findall(query):
        if word == "OR":
            alternatives.append(True)
        elif word not in ("AND", "*", "*:*"):
            values = [
                value for each in item.metadata if name in ("", each) for value in item.values(each)
            ]
            alternatives[-1] &= any(_words(phrase or word) in _words(value) for value in values)
    return any(alternatives)


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])
