"""What the stand-in for DSpace holds: collections with their forms, items and relationships."""

import hashlib
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

# DSpace's default forms. A star marks a required field.
FORMS = {
    "traditionalpageone": (
        *("dc.contributor.author", "dc.title*", "dc.date.issued*", "dc.publisher", "dc.type*"),
        *("dc.identifier.citation", "dc.identifier.issn", "dc.identifier.other"),
        *("dc.identifier.uri", "dc.identifier.isbn", "dc.language.iso"),
    ),
    "traditionalpagetwo": ("dc.subject", "dc.description.abstract"),
}
PERSON_FORMS = {"personStep": ("person.familyName*", "person.givenName", "person.identifier.orcid")}
AUTHORS = "dc.contributor.author"


@dataclass
class Collection:
    uuid: str
    handle: str
    name: str
    reviewers: int | None  # None without a group of reviewers; an empty group reviews nothing
    entity_type: str | None
    forms: Mapping[str, Sequence[str]]
    requires_file: bool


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
        return [entry["value"] for entry in self.metadata.get(name, ())]

    def errors(self) -> list[Json]:
        missing = [
            ("required", f"{form}/{name[:-1]}")
            for form, names in self.collection.forms.items()
            for name in names
            if name.endswith("*") and not self.values(name[:-1])
        ]
        if self.collection.requires_file and not self.files:
            missing.append(("filerequired", "upload"))
        if not self.is_licensed:
            missing.append(("license.notgranted", "license"))
        return [
            {"message": f"error.validation.{what}", "paths": [f"/sections/{where}"]}
            for what, where in missing
        ]

    def as_item(self) -> Json:
        is_installed = self.state in ("archived", "withdrawn")
        return {
            "id": self.uuid,
            "uuid": self.uuid,
            "type": "item",
            "handle": f"123456789/{1000 + self.number}" if is_installed else None,
            "metadata": self.metadata,
            "inArchive": self.state == "archived",
            "withdrawn": self.state == "withdrawn",
            "entityType": self.collection.entity_type,
        }

    def as_submission(self) -> Json:
        sections: Json = {
            form: {n: self.metadata[n] for n in (n.rstrip("*") for n in names) if self.values(n)}
            for form, names in self.collection.forms.items()
        }
        files = [
            {"checkSum": {"value": hashlib.md5(data).hexdigest()}, "sizeBytes": len(data)}
            for _, data in self.files
        ]
        sections |= {"collection": self.collection.uuid, "upload": {"files": files}}
        sections["license"] = {"granted": self.is_licensed}
        body = {"id": self.number, "type": f"{self.state}item", "sections": sections}
        return body | ({"errors": errors} if (errors := self.errors()) else {})


class Content:
    def __init__(self, requires_file: bool) -> None:
        self.collections: dict[str, Collection] = {}
        self.items: dict[str, Item] = {}
        self.relationships: list[Json] = []
        self._requires_file, self._items_made = requires_file, 0

    def add_collection(
        self,
        name: str,
        reviewed: bool = True,
        entity_type: str | None = "Publication",
        forms: Mapping[str, Sequence[str]] | None = None,
    ) -> Collection:
        is_for_people = entity_type == "Person"
        collection = Collection(
            _uuid(f"collection {name}"),
            f"123456789/{len(self.collections) + 1}",
            name,
            1 if reviewed else None,
            entity_type,
            forms or (PERSON_FORMS if is_for_people else FORMS),
            self._requires_file and not is_for_people,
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
        self._items_made += 1
        item = Item(_uuid(f"item {self._items_made}"), self._items_made, collection, state, is_ours)
        item.metadata = {name: [{"value": v} for v in values] for name, values in metadata.items()}
        if collection.entity_type:
            item.metadata["dspace.entity.type"] = [{"value": collection.entity_type}]
        self.items[item.uuid] = item
        return item

    def add_person(self, family: str, given: str, orcid: str | None = None) -> Item:
        people = self.collections.get(_uuid("collection People"))
        metadata = {"person.familyName": [family], "person.givenName": [given]}
        metadata |= {"person.identifier.orcid": [orcid]} if orcid else {}
        return self.add_item(people or self.add_collection("People", True, "Person"), metadata)

    def relate(self, publication: Item, person: Item) -> Json:
        """The person's name then stands last among the publication's authors."""
        number = len(self.relationships) + 1
        name = ", ".join(person.values("person.familyName") + person.values("person.givenName"))
        authors = publication.metadata.setdefault(AUTHORS, [])
        authors.append({"value": name, "authority": f"virtual::{number}"})
        self.relationships.append(
            {"id": number, "leftPlace": len(authors) - 1}
            | {"left": publication.uuid, "right": person.uuid}
        )
        return self.relationships[-1]

    def drop_replaced_relationships(self, item: Item) -> None:
        kept = {author.get("authority") for author in item.metadata.get(AUTHORS, ())}
        for relationship in self.relationships:
            if relationship["left"] == item.uuid and f"virtual::{relationship['id']}" not in kept:
                relationship["left"] = None

    def move(self, relationship: Json, place: int) -> None:
        authors = self.items[relationship["left"]].metadata[AUTHORS]
        authors.insert(place, authors.pop(relationship["leftPlace"]))
        for position, author in enumerate(authors):
            if (authority := author.get("authority") or "").startswith("virtual::"):
                self.relationships[int(authority[9:]) - 1]["leftPlace"] = position


def _uuid(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))
