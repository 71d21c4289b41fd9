"""The `[repository]` section of imports.toml."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from oca_assets.core.text import suggestion
from oca_assets.imports.institution import ConfigPath, Section, Texts

# Where each value goes: the first of these fields that the collection's forms have. The first of
# all is in every DSpace's registry, so the zip uses it. None stands where no such field exists.
FIELDS: dict[str, tuple[str | None, ...]] = {
    "title": ("dc.title",),
    "other_titles": ("dc.title.alternative",),
    "authors": ("dc.contributor.author", "dc.creator"),
    "date": ("dc.date.issued",),
    "type": ("dc.type",),
    "doi": ("dc.identifier.doi", "dc.identifier.uri", "dc.identifier.other"),
    "ids": ("dc.identifier.other",),
    "abstract": ("dc.description.abstract",),
    "keywords": ("dc.subject",),
    "language": ("dc.language.iso",),
    "publisher": ("dc.publisher",),
    "journal": ("dc.relation.ispartof", "dc.relation.publication", "dc.relation.journal"),
    "citation": ("dc.identifier.citation",),
    "volume": (None, "oaire.citation.volume"),
    "issue": (None, "oaire.citation.issue"),
    "pages": (None, "oaire.citation.pages"),
    "first_page": (None, "oaire.citation.startPage"),
    "last_page": (None, "oaire.citation.endPage"),
    "issns": ("dc.identifier.issn", "dc.relation.issn"),
    "isbns": ("dc.identifier.isbn", "dc.relation.isbn"),
    # Not person.identifier.orcid: DSpace-CRIS takes any item that has it for that person.
    "orcids": (None, "dc.identifier.orcid"),
    "units": ("dc.contributor.other", "dc.contributor.department", "dc.description"),
    "funders": ("dc.description.sponsorship",),
    "licence": ("dc.rights",),
    "version": (None, "dc.description.version", "dc.type.version"),
}


def _web_address(typed: str) -> str:
    url = urlsplit(typed)
    if url.scheme not in ("http", "https") or not url.hostname:
        raise ValueError("expected a URL that starts with https:// or http://")
    if "@" in typed:
        raise ValueError("must not hold a password; set OCA_DSPACE_USER and OCA_DSPACE_PASSWORD")
    return f"{url.scheme}://{url.netloc.lower()}{url.path.rstrip('/')}"


def _api_address(typed: str) -> str:
    """People give the address of the site, of its server or of the API."""
    url = _web_address(typed)
    path = urlsplit(url).path
    if path.endswith("/api"):
        return url
    return f"{url}/api" if path.endswith("/server") else f"{url.removesuffix('/home')}/server/api"


def _known_fields(fields: dict[str, str]) -> dict[str, str]:
    for name, field in fields.items():
        if name not in FIELDS:
            raise ValueError(f"{name} is not a value that is deposited; {suggestion(name, FIELDS)}")
        if field and not re.fullmatch(r"[A-Za-z][\w-]*(\.[\w-]+){1,2}", field, re.ASCII):
            raise ValueError(f"{field} is not a metadata field, which looks like dc.identifier.doi")
    if fields.get("title") == "":
        raise ValueError("the title cannot be left out")
    return fields


class Repository(Section):
    url: Annotated[str, AfterValidator(_api_address)] | None = None
    oai_url: Annotated[str, AfterValidator(_web_address)] | None = None
    csv: ConfigPath | None = None
    submit: Literal["review", "draft", "publish"] = "review"
    reviewed_collections: Texts = ()
    people_collection: str | None = None
    fields: Annotated[dict[str, str], AfterValidator(_known_fields)] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _one_list_of_items(self) -> Self:
        if self.oai_url and self.csv:
            raise ValueError("oai_url and csv both list the repository's items; keep one")
        return self

    @property
    def is_named(self) -> bool:
        return bool(self.url or self.oai_url or self.csv)

    def fields_for(self, name: str) -> tuple[str, ...]:
        """The fields that may hold a value, best first."""
        return tuple(filter(None, [self.fields[name]] if name in self.fields else FIELDS[name]))

    def registered_field(self, name: str) -> str | None:
        """The field to use where there is no form to ask."""
        return self.fields.get(name, FIELDS[name][0]) or None
