"""A publication in the terms of a collection's forms."""

from oca_assets.imports.deposit.metadata import authorships
from oca_assets.imports.deposit.people import People
from oca_assets.imports.deposit.placement import Placement
from oca_assets.imports.deposit.submissions import Description, Submitter
from oca_assets.imports.dspace.client import Json
from oca_assets.imports.dspace.items import PLACEHOLDER
from oca_assets.imports.sources.values import text
from oca_assets.schema.import_records import Authorship, Publication

_AFFILIATIONS = "oairecerif.author.affiliation"  # in step with the authors
_CONFIRMED = 600


class Describer:
    def __init__(self, is_cris: bool, people: People, submitter: Submitter) -> None:
        self._is_cris, self._people, self._submitter = is_cris, people, submitter

    def describe(self, publication: Publication, placement: Placement) -> Description:
        destination, inputs = placement.destination, placement.inputs
        values: dict[str, list[Json]] = {
            field: [{"value": each} for each in written]
            for field, written in placement.values.items()
        }
        if placement.type_authority and (field := placement.fields.get("type")):
            values[field][0] |= {"authority": placement.type_authority, "confidence": _CONFIRMED}
        people, unlinked = {}, {}
        if field := placement.fields.get("authors"):
            names, authors = values[field], authorships(publication)
            if self._is_cris:
                for value, authorship in zip(names, authors, strict=False):
                    value |= self._authority(authorship)
                values[_AFFILIATIONS] = [{"value": _affiliation(each)} for each in authors]
            elif self._submitter.author_relationship(destination.entity_type) is not None:
                uuids = [each.person and self._people.uuid_of(each.person) for each in authors]
                people = {uuids.index(uuid): uuid for uuid in uuids if uuid}
                unlinked = {inputs[field]: names}
                # DSpace shows a linked person's name itself.
                values[field] = [name for index, name in enumerate(names) if index not in people]
        in_form = {inputs[field]: each for field, each in values.items() if field in inputs}
        author_fields = (placement.fields.get("authors", ""), _AFFILIATIONS)
        return Description(in_form, author_fields, people, unlinked)

    def _authority(self, authorship: Authorship) -> Json:
        person = authorship.person
        if uuid := person and self._people.uuid_of(person):
            return {"authority": uuid, "confidence": _CONFIRMED}
        if orcid := authorship.author.orcid or (person and person.orcid):
            return {"authority": f"will be referenced::ORCID::{orcid}", "confidence": _CONFIRMED}
        return {}


def _affiliation(authorship: Authorship) -> str:
    names = (text(each.name) for each in authorship.author.affiliations)
    return next(filter(None, names), PLACEHOLDER)
