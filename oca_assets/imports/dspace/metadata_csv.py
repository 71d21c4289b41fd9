"""A repository's items, from its metadata export."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.imports.dspace.items import Item
from oca_assets.sources.sheets import read_sheet

_AUTHORITY = re.compile(r"::.+::-?[0-9]+$")  # value::authority::confidence


def exported_items(path: Path) -> Iterator[Item]:
    sheet = read_sheet(path, ["id"], lambda name: "id" if name.lower() == "id" else name)
    # A field has a column for each language: dc.title, dc.title[] and dc.title[en_US].
    fields = {column: _field(column) for column in sheet.columns if "." in column}
    if "dc.title" not in fields.values():
        raise InputError(path, "has no dc.title column, so it is not a DSpace metadata export")
    if not sheet.rows:  # every work would pass for new
        raise InputError(
            path, "lists no items; export it again, or leave out `csv` if there are none"
        )
    for row in sheet.rows:
        if row.has_unnamed_cells:
            raise InputError(path, f"row {row.number} has more cells than the header")
        if not row.cells["id"]:
            raise InputError(path, f"{sheet.address(row, 'id')} is empty")
        metadata: dict[str, list[str]] = defaultdict(list)
        for column, cell in row.cells.items():
            if column in fields:
                metadata[fields[column]] += [_AUTHORITY.sub("", text) for text in cell.split("||")]
        # "+" stands for an item that is about to be added.
        yield Item(f"row {row.number}" if row.cells["id"] == "+" else row.cells["id"], metadata)


def _field(column: str) -> str:
    name = column.partition("[")[0].strip()
    return name.lower() if name.lower().startswith("dc.") else name
