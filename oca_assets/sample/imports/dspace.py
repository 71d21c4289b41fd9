"""A stand-in for DSpace's REST API, for the demo and the tests. It refuses what DSpace refuses."""

import email.policy
import json
import re
from collections.abc import Sequence

from oca_assets.sample.imports.dspace_content import Collection, Content, Item, Json
from oca_assets.sample.imports.dspace_http import Refusal, Reply, Request, Server

_ACCOUNT = "335647b6-0000-4000-8000-000000000001"
_AUTHOR_OF_PUBLICATION = 7
# The part of Solr's syntax that it knows: `field:word`, `field:"a phrase"` or a phrase, with OR.
_TERM = r'(?:([\w.]+):)?(?:"((?:[^"\\]|\\.)*)"|(\w+))'


class DSpace(Content, Server):
    def __init__(self, requires_file: bool = True, is_cris: bool = False) -> None:
        Content.__init__(self, requires_file)
        Server.__init__(self)
        self.is_cris, self.is_administrator, self.largest_page = is_cris, True, 20

    def route(self, request: Request) -> Reply:
        if request.method != "GET":
            self._need_login(request)
            return self._write(request)
        body = self._public(request)
        if body is None:
            self._need_login(request)
            body = self._private(request)
        return Reply(body, 200 if body else 204)

    def _public(self, request: Request) -> Json | None:
        match request.path.split("/"):
            case [""]:
                cris = {"crisVersion": "cris-2024.02.04"} if self.is_cris else {}
                return {"type": "root", "dspaceVersion": "DSpace 8.2"} | cris
            case ["authn", "status"]:
                links = {"eperson": {"href": f"{self.url}/eperson/epersons/{_ACCOUNT}"}}
                return {"authenticated": request.is_logged_in, "_links": links}
            case ["discover", "search", "objects"]:
                hits = [{"_embedded": {"indexableObject": body}} for body in self._search(request)]
                return {"_embedded": {"searchResult": self._page(request, "objects", hits)}}
            case ["core", "collections"]:
                bodies = list(map(self._as_collection, self.collections.values()))
                return self._page(request, "collections", bodies)
            case ["core", "collections", uuid]:
                return self._as_collection(self._collection(uuid))
            case ["core", "relationshiptypes"]:
                types = [
                    {"id": number, "leftwardType": "isAuthorOfPublication"}
                    | {"_embedded": {"leftType": {"label": "Publication"}, "rightType": right}}
                    for number, right in (
                        (_AUTHOR_OF_PUBLICATION - 1, {"label": "OrgUnit"}),
                        (_AUTHOR_OF_PUBLICATION, {"label": "Person"}),
                    )
                ]
                return self._page(request, "relationshiptypes", types)
        return None

    def _private(self, request: Request) -> Json:
        match request.path.split("/"):
            case ["core", "items"]:
                self._need_administrator()
                archived = [i.as_item() for i in self.items.values() if i.state == "archived"]
                return self._page(request, "items", archived)
            case ["core", "items", uuid]:
                return self._item(uuid).as_item()
            case ["core", "items", uuid, "relationships"]:
                bodies = [self._as_relationship(r) for r in self.relationships if r["left"] == uuid]
                return self._page(request, "relationships", bodies)
            case ["core", "collections", uuid, "workflowGroups", role]:
                self._need_administrator()
                has_group = role == "editor" and self._collection(uuid).reviewers is not None
                return {"id": uuid, "uuid": uuid, "type": "group"} if has_group else {}
            case ["eperson", "groups", uuid, "epersons" | "subgroups" as kind]:
                count = self._collection(uuid).reviewers if kind == "epersons" else 0
                return self._page(request, kind, [{"type": "eperson"}] * (count or 0))
            case ["config", "submissiondefinitions", "search", "findByCollection"]:
                name = self._collection(request.params["uuid"]).uuid
                return {"id": name, "name": name, "type": "submissiondefinition"}
            case ["config", "submissiondefinitions", name, "sections"]:
                kinds = dict.fromkeys(self._collection(name).forms, "submission-form")
                kinds |= {kind: kind for kind in ("collection", "upload", "license")}
                sections = [{"id": id, "sectionType": kind} for id, kind in kinds.items()]
                return self._page(request, "sections", sections)
            case ["config", "submissionforms", form]:
                names = next(c.forms[form] for c in self.collections.values() if form in c.forms)
                return {"id": form, "rows": [{"fields": [_as_field(name)]} for name in names]}
            case ["submission", "workspaceitems", "search", "findBySubmitter"]:
                drafts = [i for i in self.items.values() if i.is_ours and i.state == "workspace"]
                return self._page(request, "workspaceitems", [i.as_submission() for i in drafts])
            case ["submission", "workspaceitems", number]:
                return self._submission(number).as_submission()
            case ["submission" | "workflow" as kind, _, number, "item"]:
                return self._submission(number, kind.replace("submission", "workspace")).as_item()
        raise Refusal(404)

    def _write(self, request: Request) -> Reply:
        match request.method, *request.path.split("/"):
            case "POST", "submission", "workspaceitems":
                _need_type(request, "application/json")
                collection = self._collection(request.params["owningCollection"])
                return Reply(self.add_item(collection, {}, "workspace", True).as_submission(), 201)
            case "PATCH", "submission", "workspaceitems", number:
                _patch(item := self._submission(number), json.loads(request.body))
                self.drop_replaced_relationships(item)
                return Reply(item.as_submission())
            case "POST", "submission", "workspaceitems", number:
                (item := self._submission(number)).files.append(_uploaded(request))
                return Reply(item.as_submission(), 201)
            case "DELETE", "submission", "workspaceitems", number:
                del self.items[self._submission(number).uuid]
                return Reply(status=204)
            case "POST", "workflow", "workflowitems":
                (number,) = _listed_ids(request)
                if (item := self._submission(number)).errors():
                    raise Refusal(422, "Invalid workspace item")
                item.state = "workflow" if item.collection.reviewers else "archived"
                return Reply(item.as_submission() if item.state == "workflow" else None, 201)
            case "POST", "core", "relationships":
                left, right = map(self._item, _listed_ids(request))
                kinds = (left.collection.entity_type, right.collection.entity_type)
                is_authorship = request.params["relationshipType"] == str(_AUTHOR_OF_PUBLICATION)
                if not is_authorship or kinds != ("Publication", "Person"):
                    raise Refusal(422, "The items do not fit the relationship type")
                return Reply(self._as_relationship(self.relate(left, right)), 201)
            case "PUT", "core", "relationships", number:
                relationship = self.relationships[int(number) - 1]
                self.move(relationship, json.loads(request.body)["leftPlace"])
                return Reply(self._as_relationship(relationship))
        raise Refusal(405)

    def _search(self, request: Request) -> list[Json]:
        query, view = request.params.get("query"), request.params.get("configuration")
        if query and not re.fullmatch(rf"{_TERM}(?: OR {_TERM})*", query):
            raise Refusal(422, "Invalid search query")
        if view:
            self._need_login(request)
        found = []
        for item in self.items.values():
            in_progress = item.state in ("workspace", "workflow")
            is_visible = {
                "workspace": item.is_ours and item.state != "withdrawn",
                "workflow": False,  # the account reviews nothing
                "supervision": self.is_administrator and in_progress,
                "undiscoverable": self.is_administrator and item.state == "withdrawn",
            }.get(view or "", item.state == "archived")
            if is_visible and (not query or _matches(item, query)):
                embeds = "item" in request.params.get("embed", "").split(",")
                embedded = {"_embedded": {"item": item.as_item()}} if embeds else {}
                found.append(item.as_submission() | embedded if in_progress else item.as_item())
        return found

    def _page(self, request: Request, name: str, entries: Sequence[Json]) -> Json:
        size = min(int(request.params.get("size", 20)), self.largest_page)
        number = int(request.params.get("page", 0))
        page = {"number": number, "size": size, "totalElements": len(entries)}
        body: Json = {"page": page | {"totalPages": -(-len(entries) // size)}}
        shown = entries[number * size : (number + 1) * size]
        return body | ({"_embedded": {name: shown}} if shown else {})

    def _as_collection(self, collection: Collection) -> Json:
        path = f"{self.url}/core/collections/{collection.uuid}/workflowGroups"
        roles = [{"href": f"{path}/{role}", "name": role} for role in ("reviewer", "editor")]
        kind = [{"value": collection.entity_type}] if collection.entity_type else []
        body = {"uuid": collection.uuid, "handle": collection.handle, "name": collection.name}
        return body | {
            "metadata": {"dspace.entity.type": kind},
            "_links": {"workflowGroups": roles},
        }

    def _as_relationship(self, relationship: Json) -> Json:
        links = {
            f"{side}Item": {"href": f"{self.url}/core/items/{relationship[side]}"}
            for side in ("left", "right")
        }
        return {"id": relationship["id"], "leftPlace": relationship["leftPlace"], "_links": links}

    def _collection(self, uuid: str) -> Collection:
        if uuid not in self.collections:
            raise Refusal(404)
        return self.collections[uuid]

    def _item(self, uuid: str) -> Item:
        if uuid not in self.items:
            raise Refusal(404)
        return self.items[uuid]

    def _submission(self, number: str, state: str = "workspace") -> Item:
        for item in self.items.values():
            if (str(item.number), item.state) == (number, state):
                return item
        raise Refusal(404)

    def _need_login(self, request: Request) -> None:
        if not request.is_logged_in:
            raise Refusal(401, "Authentication is required")

    def _need_administrator(self) -> None:
        if not self.is_administrator:
            raise Refusal(403, "Access is denied")


def _as_field(name: str) -> Json:
    single = ("dc.title", "dc.date.issued", "dc.publisher", "dc.language.iso")
    return {
        "mandatory": name.endswith("*"),
        "repeatable": name.rstrip("*") not in single,
        "selectableMetadata": [{"metadata": name.rstrip("*")}],
    }


def _matches(item: Item, query: str) -> bool:
    def words(text: str) -> str:
        return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "

    return any(
        words(phrase or word) in words(value)
        for field, phrase, word in re.findall(rf"{_TERM}(?: OR |$)", query)
        for name in ([field] if field else item.metadata)
        for value in item.values(name)
    )


def _patch(item: Item, operations: list[Json]) -> None:
    """All of the operations, or none."""
    metadata, is_licensed = dict(item.metadata), item.is_licensed
    for operation in operations:
        _, _, form, name, *appends = operation["path"].split("/")
        in_form = [name.rstrip("*") for name in item.collection.forms.get(form, ())]
        if (form, name) == ("license", "granted"):
            is_licensed = operation["value"] in (True, "true")
        elif name not in in_form:
            raise Refusal(422, f"The field {name} is not present in section {form}")
        elif appends and not metadata.get(name):
            raise Refusal(422, f"No metadata fields match {name}")
        else:
            value = operation["value"]
            metadata[name] = [*metadata[name], value] if appends else value
    item.metadata, item.is_licensed = metadata, is_licensed


def _uploaded(request: Request) -> tuple[str, bytes]:
    _need_type(request, "multipart/form-data")
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    for part in email.message_from_bytes(head + request.body, policy=email.policy.HTTP).walk():
        content = part.get_payload(decode=True)
        if part.get_param("name", header="content-disposition") == "file":
            assert isinstance(content, bytes)
            return part.get_filename() or "", content
    raise Refusal(400, "Required part 'file' is not present")


def _listed_ids(request: Request) -> list[str]:
    _need_type(request, "text/uri-list")
    return [uri.rpartition("/")[2] for uri in request.body.decode().split()]


def _need_type(request: Request, content_type: str) -> None:
    if request.headers.get_content_type() != content_type:
        raise Refusal(415)
