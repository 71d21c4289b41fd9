"""Web of Science's tab-delimited and plain text exports. Both name their fields by two letters."""

import csv
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import wosfile

from oca_assets.core.errors import InputError
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.collect import UnusableError
from oca_assets.imports.sources.names import author, group_author, present, with_identifiers
from oca_assets.imports.sources.vendor_ids import wos_id
from oca_assets.schema.import_records import Affiliation, Author, Record

_ADDRESS = re.compile(r"\s*(?:\[([^\]]*)\])?([^;]+)")


def is_tab_delimited(text: str) -> bool:
    return bool(re.match(r"\s*PT(?:\t[A-Z][A-Z0-9])+\t*(?:\n|$)", text))


def is_plain_text(text: str) -> bool:
    return bool(re.match(r"\s*(?:FN .*\s+VR |PT [A-Z]\s*\n)", text))


def tab_entries(text: str) -> Iterator[dict[str, str]]:
    # Nothing is quoted, so a title may begin with a quotation mark.
    for row in wosfile.TabDelimitedReader(io.StringIO(text.lstrip()), quoting=csv.QUOTE_NONE):
        entry = {tag: _unquoted(cell or "") for tag, cell in row.items()}
        if any(entry.values()) and entry["PT"] != "PT":  # joined files repeat their header
            yield entry


def plain_entries(path: Path, text: str) -> list[dict[str, str]]:
    # The parser stops at the first EF, which would lose the rest of files that were joined.
    # It also fails on a tag that has no value.
    body = re.sub(r"(?m)^(?:EF ?)?(?:FN .*|VR .*|(?!ER)[A-Z][A-Z0-9])?[ \t]*$", "", text)
    try:
        with warnings.catch_warnings(action="ignore"):  # of tags that are newer than the parser
            entries = list(wosfile.PlainTextReader(io.StringIO(f"FN\nVR 1.0\n{body}\nEF\n")))
    except (wosfile.ReadError, ValueError):
        entries = None
    is_ended = text.rstrip().endswith("EF")
    if entries is None or not is_ended or len(entries) != len(re.findall("(?m)^PT ", text)):
        raise InputError(
            path,
            "is cut short or damaged: each record must run from PT to ER, and the file must end "
            "with EF. Export it again",
        )
    return entries


def record(entry: Mapping[str, str]) -> Record:
    tag = defaultdict(lambda: None, {name: v.text(value) for name, value in entry.items()})
    if "UT" in entry and not wos_id(tag["UT"]):
        raise UnusableError("its UT is no accession number; the row is cut short or shifted")
    authors, untied = _authors(tag)
    year = v.year(tag["PY"]) or v.year(tag["EA"])
    return Record(
        "wos",
        wos_id(tag["UT"]) or "",
        title=v.prose(tag["TI"]),
        doi=tag["DI"],
        ids=v.ids(pmid=v.pmid(tag["PM"])),
        type=tag["DT"],
        year=year,
        date=v.iso_date(tag["PD"] or tag["EA"], year),
        authors=authors,
        affiliations=untied,
        journal=tag["SO"],
        issns=v.texts([tag["SN"], tag["EI"]]),
        isbns=v.isbns(tag["BN"]),
        volume=tag["VL"],
        issue=tag["IS"],
        pages=v.pages(tag["BP"], tag["EP"]),
        article_number=tag["AR"],
        publisher=tag["PU"],
        language=v.language(tag["LA"]),
        abstract=v.prose(tag["AB"]),
        keywords=v.texts(v.parts(tag["DE"])),
    )


def _unquoted(cell: str) -> str:
    """A spreadsheet that saves the file again puts quotes around some cells."""
    is_quoted = re.fullmatch(r'"(?:[^"]|"")*+"', cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell.strip()


def _authors(tag: Mapping[str, str | None]) -> tuple[tuple[Author, ...], tuple[Affiliation, ...]]:
    names = v.parts(tag["AF"] or tag["AU"])
    by_name: dict[str, list[Affiliation]] = {name: [] for name in names}
    untied = []
    for holders, address in _ADDRESS.findall(tag["C1"] or ""):
        affiliation = Affiliation(address.strip(" ."))
        known = [name for name in v.parts(holders) if name in by_name]
        for name in known:
            by_name[name].append(affiliation)
        if not known and affiliation.name:
            untied.append(affiliation)
    authors = present(author(name, affiliations=v.distinct(by_name[name])) for name in names)
    orcids = [(name, found) for name, value in _claims(tag["OI"]) if (found := v.orcid(value))]
    authors = with_identifiers(authors, orcids, "orcid")
    authors = with_identifiers(authors, _claims(tag["RI"]), "researcherid")
    return authors + present(map(group_author, v.parts(tag["CA"]))), v.distinct(untied)


def _claims(field: str | None) -> list[tuple[str, str]]:
    return [(name, value) for name, _, value in (p.rpartition("/") for p in v.parts(field)) if name]
