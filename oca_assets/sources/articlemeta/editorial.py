"""What a record says of its authors, their affiliations and its dates, for a journal's profile."""

import re
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import Any

import pyarrow as pa

from oca_assets.sources.articlemeta.isis import entries, first, texts
from oca_assets.sources.countries import country_code, country_names
from oca_assets.sources.titles import normal_title, plain_title

FIELDS = (
    *(f"article.{tag}" for tag in ("v10", "v70", "v240", "v112", "v114")),
    *(f"title.{tag}" for tag in ("v441", "v480", "v380")),
)
COLUMNS = {
    "authors_count": pa.int32(),
    "authors_with_orcid_count": pa.int32(),
    "countries": pa.list_(pa.string()),  # a code for each affiliation that has one
    "unread_countries": pa.list_(pa.string()),
    "institutions": pa.map_(pa.string(), pa.string()),  # each name, by its normalised form
    "received_on": pa.date32(),
    "accepted_on": pa.date32(),
    "published_on": pa.date32(),
    "subject_areas": pa.list_(pa.string()),
}

# People type an address into any part of an affiliation, and not only into the subfield for it.
_ADDRESS = re.compile(
    r"(?i)(?:\be-?mail\s*+:?\s*+)?(?<![\w.+-])[\w.+-]++ ?(?:@|&#64;) ?[\w-]++\.[\w.-]++"
)
_ORCID = re.compile(r"(?i)(?:[0-9]{4}\W?){3}[0-9]{3}[0-9X]")
_DAY = re.compile(r"([12][0-9]{3})-?([0-9]{2})-?([0-9]{2})")


def extract(article: Mapping[str, Any], journal: Mapping[str, Any]) -> dict[str, Any]:
    """The values of `COLUMNS`."""
    authors = entries(article.get("v10"))
    orcids = (each["k"] for each in authors if isinstance(each, dict) and "k" in each)
    countries, unread, institutions = [], [], {}
    for (key, name), (code, written) in _affiliations(article):
        if key:
            institutions[key] = name
        if code:
            countries.append(code)
        elif written:
            unread.append(written)
    return {
        "authors_count": len(authors),
        "authors_with_orcid_count": sum(bool(_ORCID.search(str(orcid))) for orcid in orcids),
        "countries": countries,
        "unread_countries": unread,
        "institutions": list(institutions.items()),
        "received_on": _day(first(article.get("v112"))),
        "accepted_on": _day(first(article.get("v114"))),
        "published_on": _day(first(article.get("v223"))),
        "subject_areas": texts(journal.get("v441")),
    }


def without_addresses(value: Any) -> Any:
    """Part of a document, without any e-mail address."""
    if isinstance(value, dict):
        return {key: without_addresses(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(without_addresses, value))
    return _ADDRESS.sub("", value) if isinstance(value, str) else value


Institution = tuple[str, str]  # its name as it compares, and as it is shown
Country = tuple[str, str]  # its code if it can be read, and what was written


def _affiliations(article: Mapping[str, Any]) -> list[tuple[Institution, Country]]:
    """Those of v70 and v240 as one. The name is v240's first, and the country v70's."""
    own, by_scielo = _tagged(article.get("v70")), _tagged(article.get("v240"))
    if not by_scielo:
        return [(institution, country) for _, institution, country in own]
    normalised = {id_: (institution, country) for id_, institution, country in by_scielo if id_}
    found = []
    for id_, institution, country in own:
        if other := normalised.get(id_):
            institution = other[0] if other[0][0] else institution
            country = country if country[0] or not other[1][0] else other[1]
        found.append((institution, country))
    ids = {id_ for id_, _, _ in own}
    return found + [each for id_, each in normalised.items() if id_ not in ids]


def _tagged(value: object) -> list[tuple[str, Institution, Country]]:
    return [
        (
            str(each.get("i") or "").strip().lower(),
            _institution(str(each.get("_") or "")),
            _country(str(each.get("p") or "")),
        )
        for each in entries(value)
        if isinstance(each, dict)
    ]


def _cleaned(text: str) -> str:
    return first(" ".join(_ADDRESS.sub("", plain_title(text)).split()).rstrip(" ,;:<(>")) or ""


@lru_cache(1 << 16)  # a few names make up most affiliations
def _institution(text: str) -> Institution:
    name = _cleaned(text)
    return normal_title(name), name


@lru_cache(1 << 12)
def _country(text: str) -> Country:
    written = _cleaned(text)
    code = country_code(written) if written else ""
    return code if written and code in country_names() else "", written


@lru_cache(1 << 14)
def _day(text: str | None) -> date | None:
    """None unless it is whole: a day or a month can be 00."""
    if not (match := _DAY.fullmatch(text or "")):
        return None
    try:
        return date(int(match[1]), int(match[2]), int(match[3]))
    except ValueError:
        return None
