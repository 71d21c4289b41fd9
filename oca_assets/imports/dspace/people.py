"""The repository's Person items, as staff."""

from collections.abc import Iterable

from oca_assets.core.settings import Settings
from oca_assets.imports.dspace.client import DSpaceClient
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.dspace.items import Item
from oca_assets.imports.dspace.search import public_items
from oca_assets.imports.sources.values import distinct, orcid
from oca_assets.schema.import_records import Person

PEOPLE_QUERY = "dspace.entity.type:Person"
ORCID_FIELD = "person.identifier.orcid"

_IDS = {"scopus": "person.identifier.scopus-author-id", "researcherid": "person.identifier.rid"}
_UNITS = ("person.affiliation.name", "oairecerif.person.affiliation")


def read_people(repository: Repository, settings: Settings) -> list[Person]:
    if not repository.url:
        return []
    with DSpaceClient(repository.url, settings) as client:
        client.root()
        return people_among(public_items(client, PEOPLE_QUERY))


def people_among(items: Iterable[Item]) -> list[Person]:
    people = []
    for item in items:
        family, given = item.first("person.familyName"), item.first("person.givenName")
        if not family:  # DSpace-CRIS needs only a title
            family, _, given = map(str.strip, (item.first("dc.title") or "").partition(","))
        if item.entity_type != "person" or not family:
            continue
        written = item.first(ORCID_FIELD, "dc.identifier.orcid")
        ids = [f"{kind}:{text}" for kind, field in _IDS.items() for text in item.values(field)]
        people.append(
            Person(
                person_id=item.id,
                family=family,
                given=given or None,
                orcid=orcid(written),
                ids=tuple(ids),
                units=distinct(item.values(*_UNITS)),
                uuid=item.id,
                item_lacks_orcid=not written,
            )
        )
    return sorted(people, key=lambda person: person.person_id)
