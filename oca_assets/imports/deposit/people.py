"""The Person item that stands for a member of staff: found, or else created if that is wanted."""

from oca_assets.imports.deposit.destinations import Destination
from oca_assets.imports.deposit.ledger import SETTLED, Entry, Ledger
from oca_assets.imports.deposit.submissions import Description, Submission, Submitter
from oca_assets.schema.import_records import Person
from oca_assets.sources.dspace.client import NOT_FOR_US, DSpaceClient, solr_phrase
from oca_assets.sources.dspace.people import ORCID_FIELD, people_among
from oca_assets.sources.dspace.search import other_items, public_items
from oca_assets.sources.imports.values import text, texts
from oca_assets.sources.titles import normal_title


class People:
    def __init__(
        self,
        client: DSpaceClient,
        ledger: Ledger,
        submitter: Submitter,
        destination: Destination | None,
    ) -> None:
        self._client, self._ledger, self._submitter = client, ledger, submitter
        self._destination = destination
        self._uuids: dict[Person, str | None] = {}
        self.created = 0

    def uuid_of(self, person: Person) -> str | None:
        if person not in self._uuids:
            uuid = person.uuid or self._found_or_created(person)
            is_there = uuid and self._client.find(f"core/items/{uuid}", absent=NOT_FOR_US)
            self._uuids[person] = uuid if is_there else None
        return self._uuids[person]

    def _found_or_created(self, person: Person) -> str | None:
        # With the name, since a staff file without numbers may count its rows.
        keys = [f"person:{person.person_id}:{normal_title(_name(person))}"]
        keys += [f"person:{person.orcid}"] if person.orcid else []
        made = [each for each in self._ledger.entries.values() if set(keys) & set(each.keys)]
        if not made and (candidates := self._candidates(person)):
            return candidates[0].uuid if len(candidates) == 1 else None
        if made and (made[0].stage in (*SETTLED, "draft") or not self._destination):
            return made[0].item
        if not (destination := self._destination):
            return None
        new = Entry(title=_name(person), keys=keys, collection=destination.uuid)
        entry = made[0] if made else new
        self._submitter.complete(
            Submission(entry, destination, lambda: _description(person, destination))
        )
        self.created += 1
        return entry.item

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


def _description(person: Person, destination: Destination) -> Description:
    values: dict[str, list[str | None]] = {
        "dc.title": [_name(person)],
        "person.familyName": [person.family],
        "person.givenName": [person.given],
        ORCID_FIELD: [person.orcid],
        "person.affiliation.name": list(person.units),
    }
    inputs = destination.inputs_for(None)
    return Description(
        {
            inputs[field]: [{"value": each} for each in texts(written)]
            for field, written in values.items()
            if field in inputs
        }
    )
