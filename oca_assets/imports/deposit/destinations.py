"""A collection as a place to deposit in: its forms, and whether anybody reviews what arrives."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from oca_assets.core.errors import OcaError
from oca_assets.core.http import HttpError
from oca_assets.imports.deposit.forms import Forms, FormsReader
from oca_assets.imports.dspace import replies
from oca_assets.imports.dspace.client import NOT_FOR_US, DSpaceClient
from oca_assets.imports.dspace.config import Repository

_USUAL_ROLES = ("reviewer", "editor", "finaleditor")


@dataclass(frozen=True)
class Destination:
    uuid: str
    name: str
    entity_type: str | None
    why_draft: str | None  # None where items may be submitted
    forms: Forms


class Destinations:
    def __init__(self, client: DSpaceClient, repository: Repository) -> None:
        self._client, self._repository = client, repository
        self._forms = FormsReader(client)
        self._read: dict[str, Destination] = {}
        self._reviewers: dict[str, list[str] | None] = {}

    def __getitem__(self, name: str) -> Destination:
        """By UUID or handle."""
        collection = self.collection(name)
        if (uuid := collection.uuid) not in self._read:
            self._read[uuid] = Destination(
                uuid,
                collection.name or uuid,
                next(iter(collection.texts.get("dspace.entity.type", ())), None),
                self._why_draft(collection),
                self._forms.of(uuid),
            )
        return self._read[uuid]

    @cached_property
    def collections(self) -> Collection[replies.Collection]:
        return self._client.entries("core/collections", "collections", replies.Collection)

    @cached_property
    def _by_name(self) -> dict[str | None, replies.Collection]:
        return {name: each for each in self.collections for name in (each.uuid, each.handle)}

    def find(self, name: str) -> replies.Collection | None:
        return self._by_name.get(bare_collection(name))

    def collection(self, name: str) -> replies.Collection:
        if not (collection := self.find(name)):
            raise OcaError(
                f"{self._client.name} has no collection {name}; `oca imports check` lists those "
                "that imports.toml may name"
            )
        return collection

    def reviewers(self, collection: replies.Collection) -> list[str] | None:
        """The roles that have members, since DSpace skips the others. None if that is hidden."""
        if collection.uuid not in self._reviewers:
            roles = [link.id for link in collection.roles] or _USUAL_ROLES
            answers = {role: self._is_filled(collection, role) for role in sorted(roles)}
            is_known = _any_known(answers.values()) is not None
            filled = [role for role, answer in answers.items() if answer]
            self._reviewers[collection.uuid] = filled if is_known else None
        return self._reviewers[collection.uuid]

    def _why_draft(self, collection: replies.Collection) -> str | None:
        if self._repository.submit != "review":
            return '`submit` is "draft"' if self._repository.submit == "draft" else None
        reviewers = self.reviewers(collection)
        if reviewers is None:
            if collection in map(self.collection, self._repository.reviewed_collections):
                return None
            return (
                "this account cannot see whether the collection has reviewers; if it has, name it "
                "in `reviewed_collections`"
            )
        return None if reviewers else "the collection has no reviewers, so it would be public"

    def _is_filled(self, collection: replies.Collection, role: str) -> bool | None:
        path = f"core/collections/{collection.uuid}/workflowGroups/{role}"
        try:
            group = self._client.find(path, replies.Group, absent=(204,))
        except HttpError as error:
            if error.status not in NOT_FOR_US:
                raise
            return None
        return self._has_members(group) if group else False

    def _has_members(self, group: replies.Group) -> bool | None:
        path = f"eperson/groups/{group.uuid}"
        members = self._client.find(f"{path}/epersons", replies.Page, absent=NOT_FOR_US)
        if members is None or members.total:
            return None if members is None else True
        subgroups = self._client.entries(f"{path}/subgroups", "subgroups", replies.Group)
        return _any_known(map(self._has_members, subgroups))


def bare_collection(name: str) -> str:
    """A UUID or a handle, also from the address of the collection's page."""
    bare = re.sub(r"^(?:.*/(?:handle|collections|hdl\.handle\.net)/|hdl:)", "", name).rstrip("/")
    return bare if "/" in bare else bare.lower()


def _any_known(answers: Iterable[bool | None]) -> bool | None:
    given = set(answers)
    return True if True in given else None if None in given else False
