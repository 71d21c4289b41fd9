"""What Scopus's CSV has beyond any table of records: its id, and its authors' ids and addresses."""

import re
from dataclasses import replace

from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.collect import UnusableError
from oca_assets.imports.sources.names import author, present, split_names, untied
from oca_assets.imports.sources.vendor_ids import scopus_id
from oca_assets.schema.import_records import Affiliation, Record
from oca_assets.sources.sheets import NamedCells

OWN_COLUMNS = {"eid", "author_s_id", "authors_with_affiliations"}


def without_unnamed_funding(columns: list[str], cells: list[str]) -> list[str]:
    """Older files have a cell for each funding text, but a header for only some of them."""
    funding = [index for index, name in enumerate(columns) if name.startswith("funding_text")]
    extra = len(cells) - len(columns)
    if extra <= 0 or not funding:
        return cells
    return cells[: funding[-1] + 1] + cells[funding[-1] + 1 + extra :]


def completed(record: Record, row: NamedCells) -> Record:
    if "eid" in row and not scopus_id(row["eid"]):
        raise UnusableError("its EID is no Scopus id; the row is cut short or shifted")
    names = [re.sub(r" \([0-9]+\)$", "", name) for name in v.parts(row["author_full_names"])]
    short_names = split_names(row["authors"])
    if len(names) < len(short_names):
        names = short_names

    def of_each_author(column: str) -> list[str]:
        found = v.parts(row[column])
        return found if len(found) == len(names) else [""] * len(names)

    addresses = v.texts(v.parts(row["affiliations"]))
    authors = present(
        author(name, ids=v.ids(scopus=number), affiliations=_among(addresses, line))
        for name, number, line in zip(
            names,
            of_each_author("author_s_id"),
            of_each_author("authors_with_affiliations"),
            strict=True,
        )
    )
    return replace(
        record,
        source="scopus",
        source_id=scopus_id(row["eid"] or row["link"]) or "",
        authors=authors,
        affiliations=untied(map(Affiliation, addresses), authors),
        url=None,
    )


def _among(addresses: tuple[str, ...], line: str) -> tuple[Affiliation, ...]:
    """An author's line runs their addresses together, and one address can contain another."""
    found = set()
    for address in sorted(addresses, key=len, reverse=True):
        if address in line:
            found.add(address)
            line = line.replace(address, "")
    return tuple(Affiliation(address) for address in addresses if address in found)
