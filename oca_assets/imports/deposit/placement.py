"""Which field of a collection's forms takes each of our values, and which values an item needs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from oca_assets.core.errors import OcaError
from oca_assets.core.text import short
from oca_assets.imports.deposit.destinations import Destination
from oca_assets.imports.deposit.forms import Input
from oca_assets.imports.deposit.metadata import Values, by_field, doi_link
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.dspace.items import Item, dois_of
from oca_assets.imports.dspace.people import ORCID_FIELD

# An item is not deposited until it has each of these that its work has.
ESSENTIAL = ("title", "authors", "date", "doi", "file")


@dataclass(frozen=True)
class Essential:
    """A value that must be in an item when it is read back."""

    name: str
    field: str
    count: int = 1
    doi: str | None = None  # its field may hold other identifiers too

    def is_in(self, item: Item) -> bool:
        values = item.values(self.field)
        if not self.doi:
            return len(values) >= self.count
        as_written = {self.doi, doi_link(self.doi)}
        return not as_written.isdisjoint([*values, *dois_of(item, self.field)])


@dataclass(frozen=True)
class Placement:
    destination: Destination
    inputs: Mapping[str, Input]  # by field
    named: Values  # by the names in `FIELDS`
    fields: Mapping[str, str]  # of the values that have a place
    unplaced: tuple[str, ...]
    type_authority: str | None = None

    @property
    def values(self) -> Values:
        """By field."""
        return by_field(self.named, self.fields.get)

    @property
    def essentials(self) -> list[Essential]:
        return [
            Essential(name, field, len(values), values[0] if name == "doi" else None)
            for name in ESSENTIAL
            if (field := self.fields.get(name)) and (values := self.named[name])
        ]

    @property
    def obstacle(self) -> str | None:
        """Why no deposit could make a whole item of these values."""
        if not (lacking := [name for name in ESSENTIAL if name in self.unplaced]):
            return None
        advice = []
        if lacking != ["file"]:
            advice += ["name a field that they have under [repository.fields], or add an input"]
        if "file" in lacking:
            advice += ["add an upload step, or take no PDFs with `licences = []`"]
        return f"{no_field_for(self.destination.name, lacking)}; {'; '.join(advice)}"


def place(
    named: Values,
    item_type: str | None,
    has_file: bool,
    destination: Destination,
    repository: Repository,
    is_cris: bool,
    coar_type: str | None = None,
) -> Placement:
    """Raises where the forms or the configuration would spoil every item."""
    authority = destination.forms.type_authority(coar_type)
    inputs = destination.forms.inputs_for(authority or item_type)
    if not any(field in inputs for field in repository.fields_for("title")):
        raise OcaError(
            f"the forms of {short(destination.name)} have no field "
            f"{repository.fields_for('title')[0]} for the title; choose another collection, or "
            "name their field as `title` under [repository.fields]"
        )
    if is_cris and ORCID_FIELD in repository.fields.values():
        raise OcaError(
            f"DSpace-CRIS would take a publication that has {ORCID_FIELD} for that person; "
            "remove that field from [repository.fields]"
        )
    fields, unplaced = {}, []
    for name, values in named.items():
        wanted = repository.fields_for(name)
        needs_list = name == "authors" and len(values) > 1
        fitting = (f for f in wanted if f in inputs and (inputs[f].is_repeatable or not needs_list))
        if field := next(fitting, None):
            fields[name] = field
            if name in ("units", "funders") and not inputs[field].is_repeatable:
                named = named | {name: ["; ".join(values)]}
        # DSpace-CRIS has the ORCIDs as the authors' authorities.
        elif wanted and not (name == "orcids" and is_cris):
            unplaced.append(name)
    unplaced += ["file"] if has_file and not destination.forms.upload else []
    # The citation holds the pages and the like, which the default forms have no fields for.
    held = {"volume", "issue", "pages", "first_page", "last_page"} if "citation" in fields else ()
    left = tuple(name for name in unplaced if name not in held)
    return Placement(destination, inputs, named, fields, left, authority)


def no_field_for(collection: str, names: Iterable[str]) -> str:
    return f"the forms of {short(collection)} have no field for: {', '.join(sorted(names))}"
