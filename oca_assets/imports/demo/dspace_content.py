"""What the stand-in for DSpace holds, and the server's rules for changing it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from oca_assets.imports.demo.dspace_forms import CRIS, PLAIN, Forms, inputs
from oca_assets.imports.demo.dspace_http import Refusal

Json = dict[str, Any]
AUTHORS = "dc.contributor.author"


@dataclass
class Collection:
    uuid: str
    handle: str
    name: str
    reviewers: int | None  # None without a group of reviewers; an empty group reviews nothing
    entity_type: str | None
    forms: Forms
    is_open_to_us: bool = True  # the account may submit to it


@dataclass
class Item:
    uuid: str
    number: int  # of its submission
    collection: Collection
    state: str  # workspace, workflow, archived or withdrawn
    is_ours: bool  # submitted by the stand-in's one account
    metadata: dict[str, list[Json]] = field(default_factory=dict)
    files: list[tuple[str, bytes]] = field(default_factory=list)
    is_licensed: bool = False

    def values(self, name: str) -> list[str]:
        return [each["value"] for each in self.metadata.get(name, [])]


class Content:
    """A file is required unless `webui.submit.upload.required` is off: UploadConfiguration.java."""

    def __init__(self, requires_file: bool, is_cris: bool) -> None:
        self.requires_file, self.is_cris = requires_file, is_cris
        self.collections: dict[str, Collection] = {}
        self.items: dict[str, Item] = {}
        self.relationships: list[Json] = []
        self._last_item = self._last_relationship = 0

    def add_collection(
        self, name: str, reviewed: bool = True, entity_type: str | None = "Publication"
    ) -> Collection:
        collection = Collection(
            uuid_of(name),
            f"123456789/{len(self.collections) + 1}",
            name,
            1 if reviewed else None,
            entity_type,
            (CRIS if self.is_cris else PLAIN)[entity_type],
        )
        self.collections[collection.uuid] = collection
        return collection

    def add_item(
        self,
        collection: Collection,
        metadata: Mapping[str, Sequence[str]],
        state: str = "archived",
        is_ours: bool = False,
    ) -> Item:
        self._last_item += 1
        item = Item(uuid_of(f"item {self._last_item}"), self._last_item, collection, state, is_ours)
        kind = {"dspace.entity.type": [collection.entity_type]} if collection.entity_type else {}
        for name, values in {**kind, **metadata}.items():
            item.metadata[name] = [{"value": value} for value in values]
        self.items[item.uuid] = item
        return item

    def add_person(self, family: str, given: str, orcid: str | None = None) -> Item:
        people = self.collections.get(uuid_of("People"))
        metadata = {"person.familyName": [family], "person.givenName": [given]}
        if self.is_cris:
            metadata["dc.title"] = [f"{family}, {given}"]
        if orcid:
            metadata["person.identifier.orcid"] = [orcid]
        return self.add_item(people or self.add_collection("People", True, "Person"), metadata)

    def delete(self, item: Item) -> None:
        for each in self.relationships_of(item):
            self.unrelate(each)
        del self.items[item.uuid]

    def patch(self, item: Item, operations: Sequence[Json]) -> None:
        """WorkspaceItemRestRepository.java and DescribeStep.java. An empty list is accepted."""
        paths = [operation["path"].split("/")[2:] for operation in operations]
        for operation, (section, name, *_) in zip(operations, paths, strict=True):
            form = item.collection.forms.get(section, ())
            is_known = (section, name) == ("license", "granted") or any(
                name in each.fields for each in form
            )
            if operation["op"] != "add" or not is_known:
                raise Refusal(422, "Unprocessable or invalid entity")
        for operation, (section, name, *place) in zip(operations, paths, strict=True):
            if section == "license":
                item.is_licensed = operation["value"] in (True, "true")
            else:
                self._add(item, name, place, operation["value"])
        # MetadataValidation.java removes, without a word, what is bound to another type.
        shown = _shown_fields(item)
        for _, each in inputs(item.collection.forms):
            for name in set(each.fields) - shown:
                item.metadata.pop(name, None)

    def _add(self, item: Item, name: str, place: list[str], value: Any) -> None:
        """ItemMetadataValueAddPatchOperation.java."""
        if place:
            if not (values := item.metadata.get(name)):
                raise Refusal(500)
            values.insert(len(values) if place == ["-"] else int(place[0]), self._stored(value))
            return
        kept = {each.get("authority") for each in value}
        for each in self.relationships_of(item):
            if name == AUTHORS and _virtual(each) not in kept:
                self.unrelate(each)
        item.metadata[name] = [self._stored(each) for each in value]

    def _stored(self, value: Json) -> Json:
        """DSpaceObjectServiceImpl.java. Plain DSpace has no field under authority control."""
        text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", " ", value["value"].strip())
        authority = value.get("authority") or ""
        if authority.startswith("virtual::") or (authority and self.is_cris):
            return {"value": text, "authority": authority, "confidence": value.get("confidence")}
        return {"value": text}

    def errors(self, item: Item) -> dict[str, list[str]]:
        """MetadataValidation.java, UploadValidation.java and LicenseValidation.java."""
        errors: dict[str, list[str]] = {}
        shown = _shown_fields(item)
        for section, each in inputs(item.collection.forms):
            path = f"/sections/{section}/{each.field}"
            is_asked = each.required and each.visibility != "hidden" and shown & set(each.fields)
            if is_asked and not any(map(item.values, each.fields)):
                errors.setdefault("error.validation.required", []).append(path)
            # Only MetadataValidator.java, of DSpace-CRIS, has this rule.
            if self.is_cris and not each.repeatable and len(item.values(each.field)) > 1:
                errors.setdefault("error.validation.notRepeatable", []).append(f"{path}/1")
        if self.requires_file and not item.files:
            errors["error.validation.filerequired"] = ["/sections/upload"]
        if not item.is_licensed:
            errors["error.validation.license.notgranted"] = ["/sections/license"]
        return errors

    def submit(self, item: Item) -> None:
        """SubmissionService.java. ClaimAction.java skips a step whose group has no members."""
        if self.errors(item):
            raise Refusal(422, "Unprocessable or invalid entity")
        item.state = "workflow" if item.collection.reviewers else "archived"

    def relationships_of(self, item: Item) -> list[Json]:
        return [each for each in self.relationships if item.uuid in (each["left"], each["right"])]

    def relate(self, publication: Item, person: Item) -> Json:
        """RelationshipServiceImpl.java puts it last; virtual-metadata.xml spells the name."""
        kinds = [each.values("dspace.entity.type") for each in (publication, person)]
        if kinds != [["Publication"], ["Person"]]:
            raise Refusal(400, "Request is invalid or incorrect")
        self._last_relationship += 1
        relationship = {
            "id": self._last_relationship,
            "left": publication.uuid,
            "right": person.uuid,
        }
        self.relationships.append(relationship)
        name = ", ".join(person.values("person.familyName") + person.values("person.givenName"))
        value = {"value": name, "authority": _virtual(relationship), "confidence": -1}
        publication.metadata.setdefault(AUTHORS, []).append(value)
        return relationship

    def place_of(self, relationship: Json) -> int:
        authors = self.items[relationship["left"]].metadata[AUTHORS]
        return [each.get("authority") for each in authors].index(_virtual(relationship))

    def move(self, relationship: Json, place: int) -> None:
        authors = self.items[relationship["left"]].metadata[AUTHORS]
        authors.insert(place, authors.pop(self.place_of(relationship)))

    def unrelate(self, relationship: Json) -> None:
        del self.items[relationship["left"]].metadata[AUTHORS][self.place_of(relationship)]
        self.relationships.remove(relationship)


def uuid_of(name: str) -> str:
    return str(uuid5(NAMESPACE_URL, name))


def _virtual(relationship: Json) -> str:
    return f"virtual::{relationship['id']}"


def _shown_fields(item: Item) -> set[str]:
    """Those of the inputs that are bound to no type, or to the item's: TypeBindUtils.java."""
    kind = (item.metadata.get("dc.type") or [{}])[0]
    return {
        name
        for _, each in inputs(item.collection.forms)
        if not each.types or (kind.get("authority") or kind.get("value")) in each.types
        for name in each.fields
    }
