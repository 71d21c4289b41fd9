"""What differs from one kind of entity to the next: its ids, and how old releases wrote it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from oca_assets.sources.openalex.placeholders import (
    PLACEHOLDER_AUTHORS,
    PLACEHOLDER_INSTITUTION,
    PLACEHOLDER_SOURCE,
)


@dataclass(frozen=True)
class Kind:
    prefix: str  # of an id, after the host
    rest: str = "[0-9]{1,18}"  # a pattern for what follows it
    placeholders: tuple[int, ...] = ()
    former_names: Mapping[str, str] = field(default_factory=dict)  # by the column's name


KINDS = {
    "authors": Kind(
        "A",
        placeholders=PLACEHOLDER_AUTHORS,
        former_names={"last_known_institutions": "last_known_institution"},
    ),
    "sources": Kind("S", placeholders=(PLACEHOLDER_SOURCE,)),
    "institutions": Kind("I", placeholders=(PLACEHOLDER_INSTITUTION,)),
    "publishers": Kind("P"),
    "funders": Kind("F", former_names={"awards_count": "grants_count"}),
    "awards": Kind("G"),
    "topics": Kind("T"),
    "subfields": Kind("subfields/"),
    "fields": Kind("fields/"),
    "domains": Kind("domains/"),
    "keywords": Kind("keywords/", rest=".+"),
}
