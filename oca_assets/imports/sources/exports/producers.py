"""The producers of export files, from producers.toml, and an entry as its producer means it."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from oca_assets.sources.sheets import snake_case

# A record as its file has it: the values of each tag or header, in snake case.
Entry = Mapping[str, Sequence[str]]

# Beside these, a producer has the values that are named as the fields of a `Record`.
_SPECIAL_VALUES = {
    "id": "the database's own id",
    "group_authors": "bodies, which are never parted into family and given names",
    "addresses": "one in each value, which may start with its authors: [Doe, J.] or (Doe J.)",
    "address_lists": "the same, but several in a value",
    "addresses_after_names": "one in each value, as in Doe, Jane; Roe, Rob, Univ, Town",
    "named_addresses": "a name, then that author's address, parted by semicolons",
    "numbered_addresses": "a note that has the authors with numbers, and the numbers' addresses",
    "author_addresses": "a line for each author, which holds some of `address_lists`",
    "organisations": "the database's own names for them, which are tied to no author",
    "rors": "ROR ids, anywhere in the value",
    "author_ids": "the database's id of each author, in order",
    "author_orcids": "the ORCID of each author, in order",
    "orcid_claims": "Name/ORCID, in any order and spelling",
    "researcher_claims": "Name/ResearcherID, likewise",
    "links": "where a link to doi.org can stand in for a missing `doi`",
    "last_page": "where `pages` is only the first",
    "numbers": "ISSNs and ISBNs",
    "grants": "PubMed's number/agency/country",
    "subtype": "a finer type, which goes before `type`",
    "remarks": "any other text, which may say that the work was retracted",
    "retracted": "true or false",
}
_PLAIN_VALUES = (
    *("title", "other_titles", "authors", "year", "date", "doi", "pmid", "type", "journal"),
    *("volume", "issue", "pages", "article_number", "publisher", "language", "abstract"),
    *("keywords", "funders", "open_access", "url"),
)


@dataclass(frozen=True)
class Producer:
    form: str
    source: str
    names: str  # how the authors are parted
    signs: Mapping[str, re.Pattern[str]]
    tags: Mapping[str, Sequence[str]]  # by value

    @cached_property
    def read_tags(self) -> frozenset[str]:
        return frozenset(tag for tags in self.tags.values() for tag in tags)

    def made(self, entry: Entry) -> bool:
        return not self.signs or any(
            tag in entry and (not sign.pattern or any(map(sign.search, entry[tag])))
            for tag, sign in self.signs.items()
        )


@dataclass(frozen=True)
class Reading:
    entry: Entry
    producer: Producer

    def each(self, name: str) -> list[Sequence[str]]:
        """The values of each of its tags that has any."""
        found = map(self.entry.get, self.producer.tags[name])
        return [values for values in found if values and any(values)]

    def values(self, name: str) -> Sequence[str]:
        """Those of the first such tag."""
        return next(iter(self.each(name)), ())

    def every(self, name: str) -> list[str]:
        return [value for values in self.each(name) for value in values if value]

    def first(self, name: str) -> str | None:
        return next(filter(None, self.values(name)), None)


@cache
def producers(form: str) -> list[Producer]:
    table = tomllib.loads(Path(__file__).with_name("producers.toml").read_text("utf-8"))

    def producer(own: dict[str, Any]) -> Producer:
        listed = table.get(own.get("like", ""), {}) | own
        values = (*_PLAIN_VALUES, *_SPECIAL_VALUES)
        assert not listed.keys() - {*values, "form", "like", "source", "names", "signs"}
        return Producer(
            listed["form"],
            listed["source"],
            listed["names"],
            {snake_case(tag): re.compile(sign, re.I) for tag, sign in own.get("signs", {}).items()},
            {v: list(filter(None, map(snake_case, listed.get(v, "").split(",")))) for v in values},
        )

    return [each for each in map(producer, table.values()) if each.form == form]


def reading_of(form: str, entry: Entry) -> Reading:
    return Reading(entry, next(each for each in producers(form) if each.made(entry)))
