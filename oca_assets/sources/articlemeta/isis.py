"""ISIS records: a tag maps to a list of entries, whose main value is under `_`."""

from typing import Any


def entries(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def texts(*values: object) -> list[str]:
    """The main values of ISIS tags, which may also be bare or in mongoexport's wrappers."""
    found = []
    for value in values:
        if value is None:  # as most tags of most records are
            continue
        for entry in entries(value):
            if isinstance(entry, dict):  # an ISIS entry, or a wrapper such as {"$numberInt": "1"}
                entry = entry["_"] if "_" in entry else _unwrapped(entry)
            if isinstance(entry, (str, int, float)):
                # Through UTF-8, which drops half a surrogate pair.
                if text := str(entry).strip().encode(errors="ignore").decode():
                    found.append(text)
            elif isinstance(entry, dict):
                found += texts(entry)
    return found


def first(*values: object) -> str | None:
    return next(iter(texts(*values)), None)


def _unwrapped(entry: dict[str, Any]) -> object:
    return next((value for key, value in entry.items() if key.startswith("$number")), None)
