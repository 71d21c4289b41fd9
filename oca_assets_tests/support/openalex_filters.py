"""The `filter` parameter of OpenAlex's API, for its stand-in.

Comments name the file of ourresearch/openalex-elastic-api that a rule follows.
"""

import re
import sys
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
_Test = Callable[[Json], bool]

# From each entity's fields.py: those that work here.
_FILTERS = {
    "works": """
        openalex doi type is_retracted is_paratext is_xpac publication_year cited_by_count
        authors_count from_publication_date to_publication_date raw_affiliation_strings.search
        locations.source.id locations.source.type primary_location.source.id
        primary_location.source.type authorships.countries authorships.institutions.id
        authorships.institutions.ror authorships.institutions.lineage
        authorships.institutions.country_code primary_topic.id primary_topic.subfield.id
        primary_topic.field.id primary_topic.domain.id authorships.author.orcid
    """,
    "topics": "openalex",
    "sources": "openalex issn issn_l type",
    "institutions": "openalex ror lineage is_super_system country_code",
}
_PREFIX = re.compile(r"^https://(doi\.org|ror\.org|orcid\.org|openalex\.org(/[a-z]+(?=/))?)/")


class QueryError(Exception):
    pass


def matching(entity: str, records: list[Json], filters: str) -> list[Json]:
    """core/utils.py: a comma outside quotes starts another condition, and all must hold."""
    for condition in re.findall(r'(?:"[^"]*"?|[^,"])+', filters):
        name, _, value = condition.partition(":")
        if not value:
            raise QueryError(f"Invalid query parameter in {condition}.")
        if name not in _FILTERS[entity].split():
            raise QueryError(f"{name} is not a valid field.")
        records = list(filter(_test(name, value), records))
    return records


def has_id(record: Json, scheme: str, id: str) -> bool:
    return _term(id) in map(_term, _indexed(record, scheme))


def values_at(value: Any, path: str) -> list[Any]:
    """As the search index sees a dotted field: every value, through any lists on the way."""
    if isinstance(value, list):
        return [found for each in value for found in values_at(each, path)]
    if value is None or not path:
        return [] if value is None else [value]
    name, _, rest = path.partition(".")
    return values_at(value.get(name), rest)


def _test(name: str, value: str) -> _Test:
    """core/filter.py: `|` is or, with at most 100 values, and a leading `!` negates them all."""
    if value.startswith("!"):
        test = _test(name, value[1:])
        return lambda record: not test(record)
    if not name.endswith(".search") and re.fullmatch('".*"', value):
        value = value[1:-1]
    choices = value.split("|")
    if len(choices) > 100:
        raise QueryError(f"Maximum number of values exceeded for {name}.")
    if name.endswith(".search"):
        return _search(choices)
    if name.endswith("_publication_date"):
        first, last = (value, "9999") if name.startswith("from") else ("", value)
        return lambda work: first <= work["publication_date"] <= last
    if name in ("publication_year", "cited_by_count", "authors_count"):
        spans = [_span(choice) for choice in choices]
        return lambda work: any(n in span for n in _indexed(work, name) for span in spans)
    terms = set(map(_term, choices))
    return lambda record: not terms.isdisjoint(map(_term, _indexed(record, name)))


def _indexed(record: Json, name: str) -> list[Any]:
    """works/fields.py: `authorships.countries` is not among those that read every author."""
    if name == "authorships.countries":
        return values_at((record.get("authorships") or [])[:100], "countries")
    if name == "authors_count":
        return [len(record.get("authorships") or ())]
    if name == "doi":  # as the help pages say, a location's DOI matches too
        return values_at(record, "doi") + values_at(record, "locations.doi")
    return values_at(record, "id" if name == "openalex" else name)


def _term(value: object) -> str:
    """core/fields.py: an id matches with or without its URL, in any case."""
    return _PREFIX.sub("", str(value).lower())


def _span(value: str) -> range:
    """core/fields.py, `RangeField`."""
    if re.fullmatch(r">\d+", value):
        return range(int(value[1:]) + 1, sys.maxsize)
    if not (ends := re.fullmatch(r"(\d+)(?:-(\d+))?", value)):
        raise QueryError(f"{value} must be a number.")
    return range(int(ends[1]), int(ends[2] or ends[1]) + 1)


def _search(choices: list[str]) -> _Test:
    """Simpler than core/search.py: an affiliation must have every word of one choice."""
    if any(choice.count('"') % 2 for choice in choices):
        raise QueryError("A quote is not closed.")
    wanted = [_words(each) for choice in choices for each in choice.split(" OR ")]
    return lambda work: any(
        words <= _words(text)
        for text in values_at(work, "authorships.raw_affiliation_strings")
        for words in wanted
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
