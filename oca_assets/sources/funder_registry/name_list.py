"""The registry's CSV, which has only each funder's DOI, its name and whether it was replaced."""

import io
import re
from collections.abc import Iterator
from typing import Any

from oca_assets.core.errors import InputError
from oca_assets.core.text import decode_saved
from oca_assets.sources.lines import MAX_RECORD_BYTES, OVER_THE_LIMIT

_HEADER = re.compile(r'(?i)[\s"]*uri[ "]*([,;\t])[ "]*primary_name_display[ "]*\1[ "]*replaced')


def starts_as_name_list(head: bytes) -> bool:
    return b"primary_name_display" in head[:200].replace(b"\0", b"").lower()  # UTF-16 too


def listed_funders(source: str, stream: io.BufferedReader) -> Iterator[dict[str, Any]]:
    data = stream.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise InputError(source, f"is {OVER_THE_LIMIT}")
    header, *lines = re.split("[\r\n]+", (decode_saved(data) or "").lstrip())
    if not (columns := _HEADER.match(header)):
        raise InputError(source, "has no header with uri, primary_name_display and replaced")
    delimiter = columns[1]
    after_name = header.count(delimiter) - 1
    # The list does not escape the quotes in a name, so no reader of CSV can take it.
    for line in lines:
        if line.strip(f" {delimiter}"):
            uri, _, rest = line.partition(delimiter)
            name, *others = rest.rsplit(delimiter, after_name)
            is_replaced = any(_cell(cell) in ("R", "r") for cell in others[:1])
            yield {"id": _cell(uri), "name": _cell(name), "is_deprecated": is_replaced}


def _cell(text: str) -> str | None:
    if not (quoted := re.fullmatch(r'\s*"(.*)"\s*', text)):
        return None if text.lstrip().startswith('"') else text.strip()  # the line was cut
    # A spreadsheet that saves the list does escape them.
    is_escaped = '"' not in quoted[1].replace('""', "")
    return quoted[1].replace('""', '"') if is_escaped else quoted[1]
