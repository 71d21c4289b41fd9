"""A collection as a place to deposit in: its forms, and whether anybody reviews what arrives."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote

from oca_assets.core.errors import OcaError
from oca_assets.sources.dspace.client import NOT_FOR_US, DSpaceClient, Json, last_segment
from oca_assets.sources.dspace.config import Repository
from oca_assets.sources.dspace.search import item_from
from oca_assets.sources.imports.values import at, listed

_USUAL_ROLES = ("reviewer", "editor", "finaleditor")


@dataclass(frozen=True)
class Input:
    field: str
    section: str
    is_repeatable: bool
    only_for_types: tuple[str, ...]


@dataclass
class Destination:
    uuid: str
    name: str
    entity_type: str | None
    why_draft: str | None  # None where items may be submitted
    inputs: list[Input] = field(default_factory=list)
    sections: dict[str, str] = field(default_factory=dict)  # the first of each type, by type

    def inputs_for(self, item_type: str | None) -> dict[str, Input]:
        """DSpace throws away a value whose input is bound to other types."""
        return {
            each.field: each
            for each in reversed(self.inputs)
            if not each.only_for_types or item_type in each.only_for_types
        }


class Destinations:
    def __init__(self, client: DSpaceClient, repository: Repository) -> None:
        self._client, self._repository = client, repository
        self._read: dict[str, Destination] = {}

    def __getitem__(self, name: str) -> Destination:
        """By UUID or handle."""
        collection = self._collection(name)
        if (uuid := collection["uuid"]) not in self._read:
            entity_type = item_from(collection).first("dspace.entity.type")
            why_draft = self._why_draft(collection)
            destination = Destination(uuid, collection.get("name") or uuid, entity_type, why_draft)
            self._read_forms(destination)
            self._read[uuid] = destination
        return self._read[uuid]

    @cached_property
    def _collections(self) -> dict[str, Json]:
        found = self._client.entries("core/collections", "collections")
        return {each[key]: each for each in found for key in ("uuid", "handle") if each.get(key)}

    def _collection(self, name: str) -> Json:
        if (bare := bare_collection(name)) not in self._collections:
            raise OcaError(f"{self._client.name} has no collection {name}; check imports.toml")
        return self._collections[bare]

    def _read_forms(self, destination: Destination) -> None:
        path = "config/submissiondefinitions"
        found = self._client.read(f"{path}/search/findByCollection", {"uuid": destination.uuid})
        definition = quote(found.get("id") or found["name"], safe="")
        for section in self._client.entries(f"{path}/{definition}/sections", "sections"):
            if _is_for_reviewers(section):
                continue
            destination.sections.setdefault(section["sectionType"], section["id"])
            if section["sectionType"] == "submission-form":
                name = last_segment(at(section, "_links", "config")) or quote(section["id"], "")
                form = self._client.read(f"config/submissionforms/{name}")
                destination.inputs += _inputs(form, section["id"])

    def _why_draft(self, collection: Json) -> str | None:
        if self._repository.submit != "review":
            return '`submit` is "draft"' if self._repository.submit == "draft" else None
        has_reviewers = self._has_reviewers(collection)
        if has_reviewers is None:
            vouched = map(self._collection, self._repository.reviewed_collections)
            if collection in vouched:
                return None
            return (
                "this account cannot see whether the collection has reviewers; if it has, name it "
                "in `reviewed_collections`"
            )
        return None if has_reviewers else "the collection has no reviewers, so it would be public"

    def _has_reviewers(self, collection: Json) -> bool | None:
        """None if that is hidden from us. DSpace skips a step whose group has no members."""
        roles = map(last_segment, listed(at(collection, "_links", "workflowGroups")))
        answers: list[bool | None] = []
        for role in list(roles) or _USUAL_ROLES:
            path = f"core/collections/{collection['uuid']}/workflowGroups/{role}"
            group = self._client.find(path, absent=NOT_FOR_US)
            if group is None:
                answers.append(None)
            else:
                answers.append(self._has_members(group["uuid"]) if group else False)
        return _any_known(answers)

    def _has_members(self, group: str) -> bool | None:
        members = self._client.find(f"eperson/groups/{group}/epersons", absent=NOT_FOR_US)
        if members is None or at(members, "_embedded", "epersons"):
            return None if members is None else True
        subgroups = self._client.entries(f"eperson/groups/{group}/subgroups", "subgroups")
        return _any_known(self._has_members(each["uuid"]) for each in subgroups)


def bare_collection(name: str) -> str:
    """A UUID or a handle, also from the address of the collection's page."""
    bare = re.sub(r"^(?:.*/(?:handle|collections|hdl\.handle\.net)/|hdl:)", "", name).rstrip("/")
    return bare if "/" in bare else bare.lower()


def _any_known(answers: Iterable[bool | None]) -> bool | None:
    given = set(answers)
    return True if True in given else None if None in given else False


def _is_for_reviewers(part: Json) -> bool:
    is_hidden = str(at(part, "visibility", "submission")).lower() == "hidden"  # in DSpace-CRIS
    return is_hidden or str(part.get("scope")).lower() == "workflow"


def _inputs(form: Json, section: str, is_in_group: bool = False) -> Iterator[Input]:
    for row in listed(form.get("rows")):
        for each in listed(row.get("fields")):
            if _is_for_reviewers(each):
                continue
            is_repeatable = is_in_group or each.get("repeatable", True)
            if each.get("rows"):  # DSpace-CRIS groups an author with an affiliation
                yield from _inputs(each["rows"], section, is_repeatable)
            types = tuple(listed(each.get("typeBind")))
            for choice in listed(each.get("selectableMetadata")):
                yield Input(choice["metadata"], section, is_repeatable, types)
