"""RIS, from Web of Science, Scopus or any reference manager."""

import re
from pathlib import Path
from typing import Any

import rispy

from oca_assets.core.errors import InputError
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.names import author, present
from oca_assets.imports.sources.vendor_ids import scopus_id, wos_id
from oca_assets.schema.import_records import Affiliation, Record

# As it is also found in files that were edited or pasted: with other spaces, or another dash.
_TAG = re.compile(r"(?m)^([A-Z][A-Z0-9])[ \xa0]{1,2}[-\u2013\u2014](?:[ \xa0]|$)")
_LISTS = ["AU", "A1", "AD", "KW", "SN", "UR"]
_SINGLE = "TY TI T1 T2 JF JO BT JA J2 PY Y1 DA DO AN DB M3 VL IS SP EP C7 PB LA AB N2"


def is_ris(text: str) -> bool:
    """Some producers write a few lines about the export above the first record."""
    return "TY" in _TAG.findall(text[:5000])


def entries(path: Path, text: str) -> list[dict[str, Any]]:
    text = _TAG.sub(r"\1  - ", text)
    found: list[dict[str, Any]] = rispy.loads(
        text,
        mapping={tag: tag for tag in (*_LISTS, *_SINGLE.split())},
        list_tags=_LISTS,
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    # The parser passes over a record that lacks either end.
    tags = _TAG.findall(text)
    if not len(found) == tags.count("TY") == tags.count("ER"):
        raise InputError(
            path, "is cut short or damaged: each record must run from TY to ER. Export it again"
        )
    return found


def record(entry: dict[str, Any]) -> Record:
    def first(*tags: str) -> str | None:
        return next(filter(None, (v.text(entry.get(tag)) for tag in tags)), None)

    links, accession = v.texts(entry.get("UR", ())), first("AN") or ""
    source, source_id = "ris", None
    if accession.startswith(("WOS:", "ISI:")):
        source, source_id = "wos", wos_id(accession)
    elif eid := scopus_id(links):
        source, source_id = "scopus", eid
    year = v.year(first("PY", "Y1", "DA"))
    numbers = v.texts(entry.get("SN", ()))
    is_medline = re.search("(?i)pubmed|medline", first("DB") or "") and accession.isdigit()
    return Record(
        source,
        source_id or "",
        title=v.prose(first("TI", "T1") or (first("BT") if first("TY") == "BOOK" else None)),
        doi=first("DO") or next((link for link in links if "doi.org/10." in link), None),
        ids=v.ids(pmid=accession if is_medline else None),
        type=first("M3", "TY") if source == "scopus" else first("TY"),
        year=year,
        date=v.iso_date(first("DA", "PY", "Y1"), year),
        authors=present(map(author, entry.get("AU") or entry.get("A1", ()))),
        affiliations=tuple(Affiliation(name) for name in v.texts(entry.get("AD", ()))),
        journal=first("T2", "JF", "JO", "JA", "J2", "BT"),
        issns=numbers,
        isbns=v.isbns(numbers),
        volume=first("VL"),
        issue=first("IS"),
        pages=v.pages(first("SP"), first("EP")),
        article_number=first("C7"),
        publisher=first("PB"),
        language=v.language(first("LA")),
        abstract=v.prose(first("AB", "N2")),
        keywords=v.texts(entry.get("KW", ())),
        url=links[0] if links and source == "ris" else None,
    )
