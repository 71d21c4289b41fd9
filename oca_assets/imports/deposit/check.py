"""`oca imports check`: what a deposit would meet in the repository. It only reads."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.core.text import short
from oca_assets.imports.config import Config
from oca_assets.imports.deposit import people
from oca_assets.imports.deposit.destinations import Destination, Destinations
from oca_assets.imports.deposit.placement import place
from oca_assets.imports.deposit.rest import logged_in
from oca_assets.imports.dspace import replies
from oca_assets.imports.dspace.client import DSpaceClient
from oca_assets.imports.dspace.config import FIELDS

Row = tuple[str, str]
# A work that has every value, and several authors.
_ANY_WORK = {name: [name] for name in FIELDS} | {"authors": ["first", "second"]}


def check(config: Config, settings: Settings, show: Callable[[str], None]) -> list[str]:
    """Shows each collection as it is read, and returns what would make a deposit fail."""
    with logged_in(config.repository, settings, "the check") as client:
        root = client.root()
        client.read("authn/status", replies.Status)
        version = " ".join(filter(None, (root.dspace_version or "DSpace", root.cris_version)))
        show(short(f"{version} at {client.name}, logged in as {settings.dspace_user}"))
        return _Check(client, config, bool(root.cris_version)).run(show)


class _Check:
    def __init__(self, client: DSpaceClient, config: Config, is_cris: bool) -> None:
        self._config, self._repository, self._is_cris = config, config.repository, is_cris
        self._client, self._destinations = client, Destinations(client, config.repository)
        path = "core/collections/search/findSubmitAuthorized"
        self._open = {each.uuid for each in client.entries(path, "collections", replies.Collection)}
        self._problems: list[str] = []

    def run(self, show: Callable[[str], None]) -> list[str]:
        types = defaultdict(list)
        for name, target in self._config.types.items():
            types[self._uuid(target.collection)].append(name)
        for_people = self._uuid(self._repository.people_collection)
        if None in set(map(self._uuid, self._repository.reviewed_collections)):
            # That has been noted, and must not stop the listing.
            unvouched = self._repository.model_copy(update={"reviewed_collections": ()})
            self._destinations = Destinations(self._client, unvouched)
        used = {*types, for_people} - {None}
        if not any(target.collection for target in self._config.types.values()):
            self._problems.append("no type under [types] has a collection; give each a handle")
        for each in sorted(self._destinations.collections, key=lambda c: c.uuid not in used):
            show(f"\n{short(each.name)}")
            for label, text in self._rows(each, types[each.uuid], each.uuid == for_people):
                show(f"  {label:<16}{short(text)}")
        return list(dict.fromkeys(self._problems))

    def _uuid(self, name: str | None) -> str | None:
        collection = self._destinations.find(name) if name else None
        if name and not collection:
            self._problems.append(f"the repository has no collection {name}")
        return collection.uuid if collection else None

    def _rows(
        self, collection: replies.Collection, types: Sequence[str], is_for_people: bool
    ) -> Iterator[Row]:
        destination = self._destinations[collection.uuid]
        reviewers, forms = self._destinations.reviewers(collection), destination.forms
        uses = [*types, *(["people"] if is_for_people else [])]
        yield "Handle", collection.handle or collection.uuid
        if destination.entity_type:
            yield "Holds", f"{destination.entity_type} items"
        yield "Used for", ", ".join(uses) or "nothing in imports.toml"
        yield "Reviewers", "hidden from this account" if reviewers is None else _list(reviewers)
        item_types: list[str | None] = [*types] if types else [None]
        required = [field for each in item_types for field in forms.required(each)]
        yield "Required", _list([*dict.fromkeys(required), *["a file"] * forms.requires_file])
        obstacles = []
        if collection.uuid not in self._open:
            obstacles.append(f"this account may not submit to {destination.name}")
        try:
            if is_for_people or (destination.entity_type == "Person" and not types):
                yield from self._for_people(destination)
            if types or (destination.entity_type != "Person" and not is_for_people):
                yield from self._for_works(destination, item_types, obstacles)
        except OcaError as error:
            obstacles.append(str(error))
        yield from (("Problem", each) for each in dict.fromkeys(obstacles))
        self._problems += map(short, obstacles if uses else ())

    def _for_people(self, destination: Destination) -> Iterator[Row]:
        people.check_people_collection(destination)
        yield "No place for", _list(sorted(people.unplaced_of_people(destination)))
        why = people.why_no_people(destination)
        yield "New people", f"are not created: {why}" if why else self._fate(destination)

    def _for_works(
        self, destination: Destination, types: Sequence[str | None], obstacles: list[str]
    ) -> Iterator[Row]:
        has_files, forms = bool(self._config.files.licences), destination.forms
        unplaced, unfilled = set[str](), set[str]()
        for each in types:
            coar_type = self._config.coar_type(each) if each else None
            placed = place(
                _ANY_WORK, each, has_files, destination, self._repository, self._is_cris, coar_type
            )
            unplaced.update(placed.unplaced)
            unfilled.update(forms.required(placed.type_authority or each, besides=placed.values))
            obstacles += filter(None, [placed.obstacle])
        yield "No place for", _list(sorted(unplaced))
        if obstacles:
            return
        if unfilled:
            yield "New items", f"stay drafts: we have no value for {_list(sorted(unfilled))}"
        elif destination.why_draft:
            yield "New items", f"stay drafts: {destination.why_draft}"
        else:
            without = ", but stay drafts without a PDF" if forms.requires_file else ""
            yield "New items", self._fate(destination) + without

    def _fate(self, destination: Destination) -> str:
        reviewers = self._destinations.reviewers(self._destinations.collection(destination.uuid))
        if self._repository.submit == "publish" and not reviewers:
            return "are submitted" if reviewers is None else "are public at once"
        return "go to review"


def _list(names: Sequence[str]) -> str:
    return ", ".join(names) or "none"
