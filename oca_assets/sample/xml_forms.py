"""Invented records in the forms of ORCID's public data file and of the Funder Registry."""

import io
import tarfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from xml.sax.saxutils import escape

from zlib_ng import gzip_ng

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_ORCID_NAMESPACES = " ".join(
    f'xmlns:{name}="http://www.orcid.org/ns/{name}"'
    for name in (
        *("record", "common", "history", "person", "personal-details", "other-name"),
        *("activities", "employment", "work", "error"),
    )
)
_REGISTRY_NAMESPACES = (
    'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dct="http://purl.org/dc/terms/" '
    'xmlns:skos="http://www.w3.org/2004/02/skos/core#" xmlns:schema="http://schema.org/" '
    'xmlns:skosxl="http://www.w3.org/2008/05/skos-xl#" '
    'xmlns:svf="http://data.crossref.org/fundingdata/xml/schema/grant/grant-1.2/"'
)
_FUNDER = "http://dx.doi.org/10.13039/"
LOCKED_RECORD = (
    f"{_DECLARATION}<error:error {_ORCID_NAMESPACES}>"
    "<error:response-code>409</error:response-code></error:error>"
)


def element(name: str, *children: str) -> str:
    """Nothing, where it would be empty."""
    return f"<{name}>{''.join(children)}</{name}>\n" if any(children) else ""


def text(name: str, value: object) -> str:
    return element(name, "" if value is None else escape(str(value)))


def orcid_record(
    orcid: str,
    given: str | None = None,
    family: str | None = None,
    works: Iterable[str] = (),
    employments: Iterable[str] = (),
    updated: str = "2025-10-01T00:00:00.000Z",
) -> str:
    name = text("personal-details:given-names", given) + text(
        "personal-details:family-name", family
    )
    groups = (element("activities:affiliation-group", each) for each in employments)
    return (
        f"{_DECLARATION}<record:record {_ORCID_NAMESPACES}>\n"
        + element("common:orcid-identifier", text("common:path", orcid))
        + element("history:history", text("common:last-modified-date", updated))
        + element("person:person", element("person:name", name))
        + element(
            "activities:activities-summary",
            element("activities:employments", *groups),
            element("activities:works", *works),
        )
        + "</record:record>\n"
    )


def claimed_work(doi: str, relationship: str = "self", summaries: Iterable[str] = ("",)) -> str:
    """Each of `summaries` is what one party says of the work, beside its DOI."""
    ids = element(
        "common:external-ids",
        element(
            "common:external-id",
            text("common:external-id-type", "doi"),
            text("common:external-id-value", doi),
            text("common:external-id-relationship", relationship),
        ),
    )
    return element(
        "activities:group", ids, *(element("work:work-summary", s, ids) for s in summaries)
    )


def employment(
    name: str,
    country: str,
    start: int | None = None,
    end: int | None = None,
    id_source: str | None = None,
    identifier: str | None = None,
) -> str:
    return element(
        "employment:employment-summary",
        element("common:start-date", text("common:year", start)),
        element("common:end-date", text("common:year", end)),
        element(
            "common:organization",
            text("common:name", name),
            element("common:address", text("common:country", country)),
            element(
                "common:disambiguated-organization",
                text("common:disambiguated-organization-identifier", identifier),
                text("common:disambiguation-source", id_source),
            ),
        ),
    )


def write_orcid_archive(path: Path, records: Iterable[tuple[str, str]]) -> Path:
    """`records` are pairs of an iD and its document."""
    with (
        gzip_ng.GzipNGFile(path, "wb", compresslevel=6, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as archive,
    ):
        for orcid, document in records:
            content = document.encode()
            member = tarfile.TarInfo(f"summaries/{orcid[-3:]}/{orcid}.xml")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


def funder_concept(
    number: int,
    name: str,
    country: str | None = None,
    kind: str | None = None,
    links: Mapping[str, Iterable[int]] | None = None,
) -> str:
    """`links` are by their element's name, such as `skos:broader`."""
    label = element("skosxl:Label", text("skosxl:literalForm", name))
    address = element("schema:postalAddress", text("schema:addressCountry", country))
    return (
        f'<skos:Concept rdf:about="{_FUNDER}{number}">\n'
        + element("skosxl:prefLabel", label)
        + element("schema:address", address)
        + text("svf:fundingBodyType", kind)
        + "".join(
            f'<{link} rdf:resource="{_FUNDER}{other}"/>\n'
            for link, others in (links or {}).items()
            for other in others
        )
        + "</skos:Concept>\n"
    )


def funder_registry(concepts: Iterable[str]) -> str:
    return f"{_DECLARATION}<rdf:RDF {_REGISTRY_NAMESPACES}>\n{''.join(concepts)}</rdf:RDF>\n"
