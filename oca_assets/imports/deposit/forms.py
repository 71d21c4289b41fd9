"""A collection's submission forms, which alone decide the fields that a draft may have."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from oca_assets.imports import coar
from oca_assets.imports.dspace import replies
from oca_assets.imports.dspace.client import DSpaceClient

_DEFINITIONS = "config/submissiondefinitions"


@dataclass(frozen=True)
class Input:
    field: str
    section: str
    is_repeatable: bool
    only_for_types: tuple[str, ...]
    # If it is required, the fields of which one will do. One box can offer several identifiers.
    required_among: tuple[str, ...] = ()
    vocabulary: str | None = None


@dataclass
class Forms:
    inputs: list[Input] = field(default_factory=list)
    upload: str | None = None  # the sections for files and for the licence, if there are any
    licence: str | None = None
    requires_file: bool = False

    def inputs_for(self, item_type: str | None) -> dict[str, Input]:
        """By field. The first input of a field counts."""
        return {each.field: each for each in reversed(self._shown_for(item_type))}

    def type_authority(self, coar_type: str | None) -> str | None:
        """Where the type is chosen from COAR's, the inputs are bound to this and not to its
        name."""
        for name in (each.vocabulary for each in self.inputs if each.field == "dc.type"):
            if coar_type in coar.VOCABULARIES.get(name or "", {}).values():
                return f"{name}:{coar_type}"
        return None

    def required(self, item_type: str | None, besides: Collection[str] = ()) -> list[str]:
        """The fields that an item must have, and would still lack if it had those `besides`."""
        choices = dict.fromkeys(each.required_among for each in self._shown_for(item_type))
        return [" or ".join(each) for each in choices if each and set(each).isdisjoint(besides)]

    def _shown_for(self, item_type: str | None) -> list[Input]:
        """DSpace throws away a value whose input is bound to other types."""
        return [
            each
            for each in self.inputs
            if not each.only_for_types or item_type in each.only_for_types
        ]


class FormsReader:
    """Most collections share their definition with others, so each is read once."""

    def __init__(self, client: DSpaceClient) -> None:
        self._client = client
        self._read: dict[str, Forms] = {}

    def of(self, collection: str) -> Forms:
        path = f"{_DEFINITIONS}/search/findByCollection"
        name = self._client.read(path, replies.Definition, {"uuid": collection}).id
        if name not in self._read:
            self._read[name] = self._forms(name)
        return self._read[name]

    def _forms(self, definition: str) -> Forms:
        client, forms = self._client, Forms()
        path = f"{_DEFINITIONS}/{quote(definition, '')}/sections"
        for section in client.entries(path, "submissionsections", replies.Section):
            if section.is_for_reviewers:
                continue
            # A section's configuration has the section's own name.
            name = quote(section.id, "")
            if section.section_type == "submission-form":
                form = client.read(f"config/submissionforms/{name}", replies.Form)
                forms.inputs += _inputs(form.rows, section.id)
            elif section.section_type == "upload" and not forms.upload:
                rules = client.read(f"config/submissionuploads/{name}", replies.UploadRules)
                forms.upload, forms.requires_file = section.id, rules.required
            elif section.section_type == "license":
                forms.licence = forms.licence or section.id
        return forms


def _inputs(
    rows: Sequence[replies.Row], section: str, group: replies.FormField | None = None
) -> Iterator[Input]:
    """The server repeats, binds and requires a group as a whole, whatever its members say."""
    for each in (each for row in rows for each in row.fields if not each.is_for_reviewers):
        rules = group or each
        fields = tuple(choice.metadata for choice in each.selectable_metadata)
        required = fields if each.mandatory and not group else ()
        for choice in each.selectable_metadata:
            bound, vocabulary = tuple(rules.type_bind), choice.controlled_vocabulary
            yield Input(choice.metadata, section, rules.repeatable, bound, required, vocabulary)
        yield from _inputs(each.rows, section, rules)
