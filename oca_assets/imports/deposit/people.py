"""The Person item that stands for a member of staff: found, or else created if that is wanted."""

from collections import Counter
from collections.abc import Sequence

from oca_assets.core.errors import OcaError
from oca_assets.core.text import short
from oca_assets.imports.deposit.destinations import Destination
from oca_assets.imports.deposit.ledger import Entry, Ledger
from oca_assets.imports.deposit.placement import Essential, no_field_for
from oca_assets.imports.deposit.submissions import (
    DRAFTS,
    Description,
    IncompleteError,
    Submission,
    Submitter,
)
from oca_assets.imports.dspace import replies
from oca_assets.imports.dspace.client import NOT_FOR_US, DSpaceClient, solr_phrase
from oca_assets.imports.dspace.people import ORCID_FIELD, people_among
from oca_assets.imports.dspace.search import other_items, public_items
from oca_assets.imports.sources.values import text, texts
from oca_assets.schema.import_records import Person
from oca_assets.sources.titles import normal_title

# The fields of a Person item. Plain DSpace has the name in two parts, and DSpace-CRIS as a title.
PERSON_FIELDS = {
    "dc.title": "name",
    "person.familyName": "name",
    "person.givenName": "given name",
    ORCID_FIELD: "orcid",
    "person.affiliation.name": "units",
}


def check_people_collection(destination: Destination) -> None:
    name = short(destination.name)
    if destination.entity_type != "Person":
        raise OcaError(f"people_collection: {name} does not hold Person items")
    if "name" in unplaced_of_people(destination):
        raise OcaError(f"people_collection: {no_field_for(name, ['name'])}")


def unplaced_of_people(destination: Destination) -> set[str]:
    inputs = destination.forms.inputs_for(None)
    placed = {name for field, name in PERSON_FIELDS.items() if field in inputs}
    placed |= {"given name"} if "dc.title" in inputs else set()
    return set(PERSON_FIELDS.values()) - placed


def why_no_people(destination: Destination) -> str | None:
    """Why a new Person item would stay a draft. None is then created, since nobody could see it."""
    if destination.forms.requires_file:
        return (
            f"{short(destination.name)} requires a file, which a person does not have; take the "
            "upload step out of its submission process"
        )
    if required := destination.forms.required(None, besides=PERSON_FIELDS):
        return f"{short(destination.name)} requires {short(required)}"
    return destination.why_draft


class People:
    def __init__(
        self,
        client: DSpaceClient,
        ledger: Ledger,
        submitter: Submitter,
        destination: Destination | None,
    ) -> None:
        if destination:
            check_people_collection(destination)
        self._client, self._ledger, self._submitter = client, ledger, submitter
        self._destination = destination
        self._uuids: dict[Person, str | None] = {}
        self._counts: Counter[tuple[str, str]] = Counter()  # by what became of them, and why
        self._left_out: set[str] = set()

    @property
    def notes(self) -> list[str]:
        notes = [
            f"Person items {what}: {count:,}" + (f" ({why})" if why else "")
            for (what, why), count in self._counts.items()
        ]
        if self._destination and self._left_out:
            notes.append(no_field_for(self._destination.name, self._left_out))
        if "orcid" in self._left_out:
            notes[-1] += (
                "; once the people are public, a run lists their ORCIDs in a file to import"
            )
        return notes

    def uuid_of(self, person: Person) -> str | None:
        """Only an item that is public or in review, so that no link leads to a draft."""
        if person not in self._uuids:
            uuid = person.uuid or self._found_or_created(person)
            self._uuids[person] = uuid if uuid and self._is_submitted(uuid) else None
        return self._uuids[person]

    def _is_submitted(self, uuid: str) -> bool:
        item = self._client.find(f"core/items/{uuid}", replies.Item, absent=NOT_FOR_US)
        if item is None or item.withdrawn or item.in_archive:
            return bool(item and item.in_archive)
        path = f"{DRAFTS}/search/item"
        if self._client.find(path, replies.Submission, {"uuid": uuid}, absent=(204,)):
            self._counts["not linked", "they are drafts"] += 1
            return False
        return True

    def _found_or_created(self, person: Person) -> str | None:
        # With the name, since a staff file without numbers may count its rows.
        keys = [f"person:{person.person_id}:{normal_title(_name(person))}"]
        keys += [f"person:{person.orcid}"] if person.orcid else []
        made = [each for each in self._ledger.entries.values() if set(keys) & set(each.keys)]
        if not made and (candidates := self._candidates(person)):
            return candidates[0].uuid if len(candidates) == 1 else None
        known = made[0].item if made else None
        if not (destination := self._destination) or (made and made[0].is_settled):
            return known
        if why := why_no_people(destination):
            self._counts.update([] if known else [("not created", why)])
            return known
        new = Entry(title=_name(person), keys=keys, collection=destination.uuid)
        entry = made[0] if made else new
        try:
            self._submitter.complete(self._submission(person, entry, destination))
        except IncompleteError as error:
            raise IncompleteError(f"the Person item of {entry.title}: {error}") from None
        if entry.stage == "draft":
            self._counts["left as drafts and not linked", short(entry.note)] += 1
            return None
        self._counts["created", ""] += 1
        return entry.item

    def _submission(self, person: Person, entry: Entry, destination: Destination) -> Submission:
        inputs, values = destination.forms.inputs_for(None), _values(person)
        self._left_out |= {PERSON_FIELDS[field] for field in values} & unplaced_of_people(
            destination
        )
        placed = {field: each for field, each in values.items() if field in inputs}
        description = Description(
            {inputs[field]: [{"value": value} for value in each] for field, each in placed.items()}
        )
        essentials = [Essential(PERSON_FIELDS[field], field) for field in placed]
        return Submission(entry, destination, lambda: description, essentials)

    def _candidates(self, person: Person) -> list[Person]:
        """Those with the person's ORCID, or else the namesakes who have no other."""
        terms = {"person.familyName": person.family, "dc.title": _name(person)}
        terms |= {ORCID_FIELD: person.orcid} if person.orcid else {}
        query = " OR ".join(f"{field}:{solr_phrase(value)}" for field, value in terms.items())
        items = [*other_items(self._client, query), *public_items(self._client, query)]
        # What we made for somebody else stands for a namesake.
        others = {entry.item for entry in self._ledger.entries.values()}
        usable = {i.id: i for i in items if i.state != "withdrawn" and i.id not in others}
        found = people_among(usable.values())
        return [each for each in found if person.orcid and each.orcid == person.orcid] or [
            each
            for each in found
            if normal_title(_name(each)) == normal_title(_name(person))
            and not (each.orcid and person.orcid)
        ]


def _name(person: Person) -> str:
    return text(", ".join(filter(None, (person.family, person.given)))) or ""


def _values(person: Person) -> dict[str, tuple[str, ...]]:
    written: list[Sequence[str | None]] = [
        *([each] for each in (_name(person), person.family, person.given, person.orcid)),
        person.units,
    ]
    values = zip(PERSON_FIELDS, map(texts, written), strict=True)
    return {field: each for field, each in values if each}
