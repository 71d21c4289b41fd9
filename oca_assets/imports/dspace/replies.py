"""What DSpace's REST API promises in its replies.

A key has a default only where the server really leaves it out, and a comment then says when. So a
reply that lacks any other key is an error, and never passes for an empty answer.
"""

from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic.alias_generators import to_camel

from oca_assets.core.http import found_at
from oca_assets.imports.sources.values import listed


class Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Link(Shape):
    href: str

    @property
    def id(self) -> str:
        """The id that it ends in. Links are never followed, since they can name another host."""
        return urlsplit(self.href).path.rstrip("/").rpartition("/")[2]


class Root(Shape):
    dspace_version: str | None = None  # not in DSpace 7.0
    cris_version: str | None = None  # only in DSpace-CRIS


class Status(Shape):
    account: Link = found_at("_links", "eperson")


class Page(Shape):
    total_pages: int = found_at("page", "totalPages")
    total: int = found_at("page", "totalElements")


class Value(Shape):
    value: str | None


class Described(Shape):
    uuid: str
    metadata: dict[str, list[Value]]
    handle: str | None = None  # a draft has none

    @property
    def texts(self) -> dict[str, list[str]]:
        return {name: [each.value or "" for each in all_] for name, all_ in self.metadata.items()}


class Item(Described):
    in_archive: bool
    withdrawn: bool
    entity_type: str | None = None  # not in DSpace 7.0


class Collection(Described):
    name: str | None
    # A single link is not in a list, and a workflow without roles has none.
    roles: Annotated[list[Link], BeforeValidator(listed)] = found_at(
        "_links", "workflowGroups", default=[]
    )


class Group(Shape):
    uuid: str


class Bundle(Shape):
    name: str | None
    files: Page = found_at("_embedded", "bitstreams")


class Definition(Shape):
    id: str


class Part(Shape):
    """A section or a field. It has these keys only if somebody is not meant to fill it in."""

    scope: str | None = None
    visibility: dict[str, str | None] | None = None

    @property
    def is_for_reviewers(self) -> bool:
        is_hidden = str((self.visibility or {}).get("submission")).lower() == "hidden"  # in CRIS
        return is_hidden or str(self.scope).lower() == "workflow"


class Section(Part):
    id: str
    section_type: str


class Choice(Shape):
    metadata: str
    controlled_vocabulary: str | None = None  # only where the input has one


class FormField(Part):
    mandatory: bool
    repeatable: bool
    # A field that only links other items has neither of these.
    selectable_metadata: list[Choice] = []
    type_bind: list[str] = []
    rows: list["Row"] = []  # only a group has them, such as an author with an affiliation


class Row(Shape):
    fields: list[FormField]


class Form(Shape):
    rows: list[Row]


class UploadRules(Shape):
    required: bool


class Problem(Shape):
    message: str | None
    paths: list[str]


class Submission(Shape):
    """A draft, or an item in review."""

    id: int
    sections: dict[str, Any]  # the shape of each depends on its type
    errors: list[Problem] = []  # left out if there are none


class File(Shape):
    size_bytes: int


class Uploads(Shape):
    files: list[File]


class RelationshipType(Shape):
    id: int
    leftward_type: str | None
    right_entity: str = found_at("_embedded", "rightType", "label")


class Relationship(Shape):
    id: int
    left_place: int
    right_item: Link = found_at("_links", "rightItem")


class Indexed(Shape):
    """What a search finds: an item, a submission, or a reviewer's task."""

    model_config = ConfigDict(extra="allow")

    type: str
    id: int | str


class Hit(Shape):
    # Left out where the index still lists what has been deleted, or the account may not see it.
    found: Indexed | None = found_at("_embedded", "indexableObject", default=None)


class SearchResult(Shape):
    page: Page = found_at("_embedded", "searchResult")
    hits: list[Hit] = found_at("_embedded", "searchResult", "_embedded", "objects")
