"""A stand-in for the REST API of DSpace and DSpace-CRIS, for the demo and the tests.

It is written from the servers' source and integration tests, with their default settings, and not
from our client, so that the two cannot share a mistake. This module has the paths and the rights.
"""

import json
from collections.abc import Iterable
from email import message_from_bytes, policy
from typing import TypeVar

from oca_assets.imports.demo import dspace_replies as replies
from oca_assets.imports.demo.dspace_content import Content, Item, Json, uuid_of
from oca_assets.imports.demo.dspace_http import Refusal, Reply, Request, Server
from oca_assets.imports.demo.dspace_search import found

T = TypeVar("T")


class DSpace(replies.Replies):
    is_administrator = True

    def __init__(self, requires_file: bool = True, is_cris: bool = False) -> None:
        Content.__init__(self, requires_file, is_cris)
        Server.__init__(self)

    def route(self, request: Request) -> Reply:
        if request.method != "GET":
            _need_login(request)
            return self._write(request)
        if request.path.startswith(("config/", "submission/", "workflow/", "eperson/")):
            _need_login(request)
        if request.path == "pid/find":  # IdentifierRestRepository.java
            handle = request.params["id"].removeprefix("hdl:")
            uuid = _one(each.uuid for each in self.collections.values() if each.handle == handle)
            return Reply(None, 302, {"Location": f"{self.url}/core/collections/{uuid}"})
        body = self._read(request)
        # RestResourceController.java answers so where a search for one object finds none.
        return Reply(status=204) if body is None else Reply(body)

    def _read(self, request: Request) -> Json | None:
        match request.path.split("/"):
            case [""]:
                return self.as_root()
            case ["authn", "status"]:
                return self.as_status(request)
            case ["discover", "search", "objects"]:
                return self._search(request)
            case ["core", "collections", *rest]:
                return self._read_collections(request, rest)
            case ["core", "items", *rest]:
                return self._read_items(request, rest)
            case ["core", "relationshiptypes"]:
                types = self.as_relationship_types(request)
                return self.as_page(request, "relationshiptypes", types)
            case ["config", *rest]:
                return self._read_configuration(request, rest)
            case ["submission", "workspaceitems", *rest]:
                return self._read_submissions(request, "workspace", rest)
            case ["workflow", "workflowitems", *rest]:
                return self._read_submissions(request, "workflow", rest)
            case ["eperson", "groups", uuid, "epersons" | "subgroups" as name]:
                # GroupEPersonLinkRepository.java and GroupGroupLinkRepository.java.
                self._need_administrator(request)
                collections = self.collections.values()
                count = _one(c.reviewers for c in collections if replies.reviewers_uuid(c) == uuid)
                members = [self.as_eperson(uuid_of(f"reviewer {n}")) for n in range(count or 0)]
                return self.as_embedded_page(request, name, members if name == "epersons" else [])
        raise Refusal(404)

    def _search(self, request: Request) -> Json:
        """SearchResultsResource.java and SearchResultEntryResource.java."""
        objects = [
            self.as_submission(item, request.embeds)
            if item.state in ("workspace", "workflow")
            else self.as_item(item)
            for item in found(self.items.values(), request, self.is_administrator)
        ]
        entries = [{"type": "discover", "_embedded": {"indexableObject": each}} for each in objects]
        result = self.as_embedded_page(request, "objects", entries)
        return {
            "configuration": request.params.get("configuration"),
            "type": "discover",
            "_embedded": {"searchResult": result, "facets": []},
        }

    def _read_collections(self, request: Request, path: list[str]) -> Json | None:
        """CollectionRestRepository.java and CollectionGroupRestController.java."""
        collections = list(self.collections.values())
        if path == ["search", "findSubmitAuthorized"]:
            collections = [c for c in collections if c.is_open_to_us and request.is_logged_in]
        elif path:
            collection = _one(each for each in collections if each.uuid == path[0])
            match path[1:]:
                case []:
                    return self.as_collection(collection)
                case ["workflowGroups", role] if role in replies.ROLES:
                    self._need_administrator(request)
                    has_group = role == "editor" and collection.reviewers is not None
                    return self.as_group(collection) if has_group else None
            raise Refusal(404)
        return self.as_page(request, "collections", list(map(self.as_collection, collections)))

    def _read_items(self, request: Request, path: list[str]) -> Json:
        """ItemRestRepository.java, and an Item…LinkRepository.java for each list below an item."""
        if not path:
            self._need_administrator(request)
            archived = [item for item in self.items.values() if item.state == "archived"]
            return self.as_page(request, "items", list(map(self.as_item, archived)))
        item = self._item(path[0])
        if item.state != "archived":
            self._need_right_to(item, request)
        match path[1:]:
            case []:
                return self.as_item(item)
            case ["bundles"]:
                return self.as_embedded_page(request, "bundles", self.as_bundles(item, request))
            case ["relationships"]:
                listed = list(map(self.as_relationship, self.relationships_of(item)))
                return self.as_embedded_page(request, "relationships", listed)
        raise Refusal(404)

    def _read_configuration(self, request: Request, path: list[str]) -> Json | None:
        collections = self.collections.values()
        match path:
            case ["submissiondefinitions", "search", "findByCollection"]:
                collection = self.collections.get(request.params["uuid"])
                return self.as_definition(collection) if collection else None
            case ["submissiondefinitions", name, "sections"]:
                # SubmissionDefinitionsControllerIT.java: the list is not named as the path is.
                collection = _one(c for c in collections if replies.definition_name(c) == name)
                return self.as_page(request, "submissionsections", self.as_sections(collection))
            case ["submissionforms", name]:
                return self.as_form(
                    name, _one(c.forms[name] for c in collections if name in c.forms)
                )
            case ["submissionuploads", "upload"]:  # SubmissionUploadRest.java
                upload = {"id": "upload", "name": "upload", "type": "submissionupload"}
                return upload | {"required": self.requires_file, "maxSize": None}
        raise Refusal(404)

    def _read_submissions(self, request: Request, state: str, path: list[str]) -> Json | None:
        """WorkspaceItemRestRepository.java and WorkflowItemRestRepository.java."""
        items = [item for item in self.items.values() if item.state == state]
        match path:
            case ["search", "item"]:
                item = self.items.get(request.params["uuid"])
                if not item or item.state != state:
                    return None
                self._need_right_to(item, request)
                return self.as_submission(item, request.embeds)
            case ["search", "findBySubmitter"] if request.params["uuid"] == replies.ACCOUNT:
                items = [item for item in items if item.is_ours]
            case []:
                self._need_administrator(request)
            case [number]:
                return self.as_submission(self._submission(request, number, state), request.embeds)
            case [number, "item"]:
                return self.as_item(self._submission(request, number, state))
            case [number, "collection"]:
                return self.as_collection(self._submission(request, number, state).collection)
            case _:
                raise Refusal(404)
        listed = [self.as_submission(item, request.embeds) for item in items]
        return self.as_page(request, f"{state}items", listed)

    def _write(self, request: Request) -> Reply:
        match request.method, *request.path.split("/"):
            case "POST", "submission", "workspaceitems":  # SubmissionService.java
                _need_type(request, "application/json")
                collection = self.collections.get(request.params.get("owningCollection", ""))
                if not collection or not collection.is_open_to_us:
                    raise Refusal(403, "Access is denied")
                item = self.add_item(collection, {}, "workspace", is_ours=True)
                return Reply(self.as_submission(item, request.embeds), 201)
            case "PATCH", "submission", "workspaceitems", number:
                item = self._submission(request, number)
                self.patch(item, json.loads(request.body))
                return Reply(self.as_submission(item, request.embeds))
            case "POST", "submission", "workspaceitems", number:  # UploadStep.java
                item = self._submission(request, number)
                item.files.append(_uploaded(request))
                return Reply(self.as_submission(item, request.embeds), 201)
            case "DELETE", "submission", "workspaceitems", number:
                self.delete(self._submission(request, number))
                return Reply(status=204)
            case "POST", "workflow", "workflowitems":  # WorkflowItemRestRepository.java
                (number,) = _listed_ids(request, "/api/submission/workspaceitems/", 1)
                self.submit(item := self._submission(request, number))
                is_public = item.state == "archived"
                return Reply(None if is_public else self.as_submission(item, request.embeds), 201)
            case "POST", "core", "relationships":  # RelationshipRestRepository.java
                left, right = map(self._item, _listed_ids(request, "/api/core/items/", 2))
                self._need_right_to(left, request)
                if request.params.get("relationshipType") != str(replies.AUTHOR_OF_PUBLICATION):
                    raise Refusal(400, "Request is invalid or incorrect")
                return Reply(self.as_relationship(self.relate(left, right)), 201)
            case "PUT", "core", "relationships", number:
                _need_type(request, "application/json")
                relationship = self._relationship(number)
                self.move(relationship, json.loads(request.body)["leftPlace"])
                return Reply(self.as_relationship(relationship))
            case "DELETE", "core", "relationships", number:
                self.unrelate(self._relationship(number))
                return Reply(status=204)
        raise Refusal(405)

    def _item(self, uuid: str) -> Item:
        return _one(item for item in self.items.values() if item.uuid == uuid)

    def _relationship(self, number: str) -> Json:
        return _one(each for each in self.relationships if str(each["id"]) == number)

    def _submission(self, request: Request, number: str, state: str = "workspace") -> Item:
        item = _one(i for i in self.items.values() if (str(i.number), i.state) == (number, state))
        self._need_right_to(item, request)
        return item

    def _need_right_to(self, item: Item, request: Request) -> None:
        """WorkspaceItemRestPermissionEvaluatorPlugin.java."""
        _need_login(request)
        if not item.is_ours:
            self._need_administrator(request)

    def _need_administrator(self, request: Request) -> None:
        _need_login(request)
        if not self.is_administrator:
            raise Refusal(403, "Access is denied")


def _one(matches: Iterable[T]) -> T:
    for match in matches:
        return match
    raise Refusal(404)


def _need_login(request: Request) -> None:
    if not request.is_logged_in:
        raise Refusal(401, "Authentication is required")


def _need_type(request: Request, content_type: str) -> None:
    if request.headers.get_content_type() != content_type:
        raise Refusal(415)


def _listed_ids(request: Request, path: str, count: int) -> list[str]:
    _need_type(request, "text/uri-list")
    ids = [line.partition(path)[2] for line in request.body.decode().splitlines()]
    if len(ids) != count or not all(ids):
        raise Refusal(422, "Unprocessable or invalid entity")
    return ids


def _uploaded(request: Request) -> tuple[str, bytes]:
    """RestResourceController.java takes the part that is named `file`."""
    _need_type(request, "multipart/form-data")
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    for part in message_from_bytes(head + request.body, policy=policy.HTTP).walk():
        content = part.get_payload(decode=True)
        if part.get_param("name", header="Content-Disposition") == "file":
            assert isinstance(content, bytes)
            return part.get_filename(""), content
    raise Refusal(400, "Request is invalid or incorrect")
