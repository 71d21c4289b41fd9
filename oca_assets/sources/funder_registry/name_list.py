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
    text = (decode_saved(data) or "").strip()
    if not (header := _HEADER.match(text)):
        raise InputError(source, "has no header with uri, primary_name_display and replaced")
    # The list does not escape the quotes in a name, so no reader of CSV can take it.
    for line in re.split("[\r\n]+", text)[1:]:
        uri, _, rest = line.partition(header[1])
        name, _, replaced = rest.rpartition(header[1])
        if uri or name:
            is_replaced = _cell(replaced).upper() == "R"
            yield {"id": _cell(uri), "name": _cell(name), "is_deprecated": is_replaced}


def _cell(text: str) -> str:
    if not (quoted := re.fullmatch(r'\s*"(.*)"\s*', text)):
        return text.strip()
    # A spreadsheet that saves the list does escape them.
    is_escaped = '"' not in quoted[1].replace('""', "")
    return quoted[1].replace('""', '"') if is_escaped else quoted[1]
