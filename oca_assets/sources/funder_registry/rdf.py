"""The concepts of `registry.rdf`. Prefixes vary within a file, so names go by their namespace."""

import codecs
import io
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, iterparse

from oca_assets.core.errors import InputError
from oca_assets.sources.file_forms import HEAD_BYTES
from oca_assets.sources.funder_registry.countries import country_code

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_SKOS = "{http://www.w3.org/2004/02/skos/core#}"
_XL = "{http://www.w3.org/2008/05/skos-xl#}"
_DCT = "{http://purl.org/dc/terms/}"
_SVF = "{http://data.crossref.org/fundingdata/xml/schema/grant/grant-1.2/}"
_FREF = "{http://data.crossref.org/fundingdata/terms}"
_SUCCESSORS = (
    *(f"{_DCT}isReplacedBy", f"{_SVF}renamedAs"),
    *(f"{_SVF}incorporatedInto", f"{_SVF}splitInto"),
)


def concepts(source: str, stream: io.BufferedReader) -> Iterator[dict[str, Any]]:
    # One release has white space before its XML declaration, where XML allows none.
    head = stream.peek(HEAD_BYTES)
    stream.read(len(head) - len(head.removeprefix(codecs.BOM_UTF8).lstrip()))
    try:
        for _, element in iterparse(stream):
            if element.tag == f"{_SKOS}Concept":
                yield _concept(element)
                element.clear()
    except (ParseError, LookupError) as error:
        raise InputError(source, f"is truncated, or is not valid XML ({error})") from None


def _concept(concept: Element) -> dict[str, Any]:
    def links(*names: str) -> list[str]:
        return [link.get(f"{_RDF}resource", "") for name in names for link in concept.findall(name)]

    labels = concept.findall(f"{_XL}altLabel/{_XL}Label")
    return {
        "id": concept.get(f"{_RDF}about"),
        # Never null, so that it goes before the same funder in the list of names.
        "updated": concept.findtext(f"{_DCT}modified") or concept.findtext(f"{_DCT}created", ""),
        "name": concept.findtext(f"{_XL}prefLabel/{_XL}Label/{_XL}literalForm"),
        "labels": [
            {"name": label.findtext(f"{_XL}literalForm"), "is_short": _is_abbreviation(label)}
            for label in labels
        ],
        "country_code": country_code(
            concept.findtext("{*}address/{*}postalAddress/{*}addressCountry", "").strip(),
            min(links(f"{_SVF}country"), default=""),
        ),
        "type": concept.findtext(f"{_SVF}fundingBodyType"),
        "subtype": concept.findtext(f"{_SVF}fundingBodySubType"),
        # `narrower` is not its exact inverse, and is left aside.
        "parents": links(f"{_SKOS}broader"),
        "successors": links(*_SUCCESSORS),
        "is_deprecated": any(status.endswith("Deprecated") for status in links(f"{_FREF}status")),
    }


def _is_abbreviation(label: Element) -> bool:
    flags = (flag.get(f"{_RDF}resource", "") for flag in label.findall(f"{_FREF}usageFlag"))
    return any(flag.endswith(("abbrevName", "acronym")) for flag in flags)
