"""The workbook's sheets that take decisions. Each has a hidden copy, which shows what was
changed."""

from collections.abc import Mapping
from dataclasses import dataclass

AS_WRITTEN = " as written"


@dataclass(frozen=True)
class Layout:
    name: str
    widths: Mapping[str, int]  # by column
    editable: tuple[str, ...]
    key: tuple[str, ...]  # the columns that tell which row it is


WORKS = Layout(
    "review",
    {"to do": 22, "decision": 12, "title": 60, "status": 16, "reason": 55, "year": 7}
    | {"type": 16, "collection": 16, "note": 20, "local authors": 30, "matched to": 45}
    | dict.fromkeys(("units", "unmatched", "repository item", "doi", "journal", "authors"), 28)
    | dict.fromkeys(("access", "licence"), 12)
    | dict.fromkeys(
        ("file", "it lacks", "deposit", "zip", "folder in zip", "records", "item's record"), 24
    ),
    ("decision", "title", "type", "collection", "note"),
    ("records",),
)
AUTHORS = Layout(
    "authors",
    {"decision": 12, "staff id": 12, "author": 28, "is or may be": 50, "matched by": 18}
    | {"why not": 45, "address": 50, "title": 60, "year": 7, "status": 16, "position": 12}
    | {"doi": 24, "records": 24},
    ("decision", "staff id"),
    ("records", "position"),
)
PAIRS = Layout(
    "pairs",
    {"decision": 12, "reason": 45, "title": 50, "other_title": 50, "details": 50}
    | {"other_details": 50, "repository item": 28, "note": 20, "key": 24, "other_key": 24},
    ("decision", "note"),
    ("key", "other_key"),
)
