"""One document of the public data file, as a line of JSON.

This file is also the program of the worker processes, so it imports only the standard library.
"""

import json
import pickle
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

# Its file, its place and name in that file, and its bytes; None if they are too many to hold.
Document = tuple[str, int, str, bytes | None]

# Most of a record's bytes, and cheaper to cut out than to parse. Under other prefixes than ORCID's
# own they stay, and the result is the same. A work's group repeats the ids of its summaries.
_UNUSED = [
    (b"<" + tag, b"</" + tag + b">")
    for tag in (b"work:work-summary", b"activities:peer-reviews", b"activities:fundings")
]
_NOTHING = Element("")


def json_lines(documents: Iterable[Document]) -> list[str]:
    lines = []
    for file, position, name, xml in documents:
        values = _values(xml)
        if name and "rejection" in values:
            values["rejection"] = f"{name}: {values['rejection']}"
        lines.append(json.dumps({"file": file, "position": position} | values))
    return lines


def _values(xml: bytes | None) -> dict[str, Any]:
    if xml is None:
        return {"rejection": "it is too large to be a record"}
    try:
        root = fromstring(_without_unused(xml.lstrip()))
    except (ParseError, LookupError, ValueError):  # the last two are for its encoding
        return {"rejection": "not valid XML"}
    if _local(root.tag) == "error":
        return {"omission": "locked or unavailable"}
    if _local(root.tag) != "record":
        return {"rejection": "it is not a person's record; use ORCID's summaries file"}
    record = _parts(root)
    history, person = _parts(record["history"]), _parts(record["person"])
    if "deactivation-date" in history:
        return {"omission": "deactivated"}
    name, activities = _parts(person["name"]), _parts(record["activities-summary"])
    employments = activities["employments"]
    return {
        "id": _parts(record["orcid-identifier"])["path"].text,
        "updated": history["last-modified-date"].text,
        "given_names": name["given-names"].text,
        "family_name": name["family-name"].text,
        "credit_name": name["credit-name"].text,
        "other_names": [_parts(other)["content"].text for other in person["other-names"]],
        "employments": [
            _employment(summary)
            # Schema 2 has no groups of them.
            for group in (employments, *_all(employments, "affiliation-group"))
            for summary in _all(group, "employment-summary")
        ],
        "dois": list(_dois(activities["works"])),
    }


def _without_unused(xml: bytes) -> bytes:
    for start, end in _UNUSED:
        *ended, rest = xml.split(end)
        xml = b"".join([*(piece.rpartition(start)[0] for piece in ended), rest])
    return xml


def _employment(summary: Element) -> dict[str, str | None]:
    employment = _parts(summary)
    organisation = _parts(employment["organization"])
    identifier = _parts(organisation["disambiguated-organization"])
    return {
        "name": organisation["name"].text,
        "country": _parts(organisation["address"])["country"].text,
        "start_year": _parts(employment["start-date"])["year"].text,
        "end_year": _parts(employment["end-date"])["year"].text,
        "id_source": identifier["disambiguation-source"].text,
        "id": identifier["disambiguated-organization-identifier"].text,
    }


def _dois(works: Element) -> Iterator[str | None]:
    for group in _all(works, "group"):
        for identifier in map(_parts, _parts(group)["external-ids"]):
            # Any other relationship names the book, the journal, a grant or another version.
            if _says(identifier["external-id-type"], "doi") and _says(
                identifier["external-id-relationship"], "self"
            ):
                normalized = (identifier["external-id-normalized"].text or "").strip()
                yield normalized or identifier["external-id-value"].text


def _says(element: Element, word: str) -> bool:
    return (element.text or "").strip().lower() == word


class _Parts(dict[str, Element]):
    def __missing__(self, name: str) -> Element:
        return _NOTHING  # any part can be private


def _parts(element: Element) -> _Parts:
    """Its children by their local names."""
    return _Parts({_local(child.tag): child for child in element})


def _all(element: Element, name: str) -> list[Element]:
    return [child for child in element if _local(child.tag) == name]


@lru_cache(1024)
def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _serve() -> None:
    """Answers each batch on standard input. It ends, quietly, with the process that feeds it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            pickle.dump(json_lines(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
