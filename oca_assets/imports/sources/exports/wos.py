"""Web of Science's tab-delimited and plain text exports. Both name their fields by two letters."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import wosfile

from oca_assets.core.errors import InputError


def is_tab_delimited(text: str) -> bool:
    return bool(re.match(r"\s*PT(?:\t[A-Z][A-Z0-9])+\t*(?:\n|$)", text))


def is_plain_text(text: str) -> bool:
    return bool(re.match(r"\s*(?:FN .*\s+VR |PT [A-Z]\s*\n)", text))


def tab_entries(text: str) -> Iterator[dict[str, list[str]]]:
    # Nothing is quoted, so a title may begin with a quotation mark.
    for row in wosfile.TabDelimitedReader(io.StringIO(text.lstrip()), quoting=csv.QUOTE_NONE):
        entry = {tag: _unquoted(cell or "") for tag, cell in row.items()}
        if any(entry.values()) and entry["PT"] != "PT":  # joined files repeat their header
            yield {tag: [cell] for tag, cell in entry.items()}


def plain_entries(path: Path, text: str) -> list[dict[str, list[str]]]:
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
    return [{tag: [value] for tag, value in entry.items()} for entry in entries]


def _unquoted(cell: str) -> str:
    """A spreadsheet that saves the file again puts quotes around some cells."""
    is_quoted = re.fullmatch(r'"(?:[^"]|"")*+"', cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell.strip()
