"""Telling OpenAlex's works from the tables that are made of them, which lack their nested parts."""

import json
import re
from collections.abc import Collection

import pyarrow.parquet as pq

from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile
from oca_assets.sources.file_forms import binary_form, head_of, starts_as_json

_WORK_ID = re.compile(rb"""(?i)(openalex\.org\\?/|["',;\t\n])W[0-9]+["',;\t\r\n]""")
# Keys that every other entity has, and no work; or a first id that is not a work's.
_ENTITY_KEYS = ("works_count", "funded_outputs_count")
_ENTITY = re.compile(
    rf'"({"|".join(_ENTITY_KEYS)})"\s*:'.encode()
    + rb'|^[^{]*\{\s*"id"\s*:\s*"(https?:[^"]*openalex\.org\\?/)?([ASIPFGT][0-9]|[a-z]+s\\?/)'
)
_NESTED = ("primary_location", "primary_topic")
_OPENALEXR_SOURCE_IDS = ("source_id", "so_id")
_ADVICE = "Give the works as JSON, as the API returns them, or as the snapshot's own files"


def names_a_work(head: bytes) -> bool:
    return bool(_WORK_ID.search(head.replace(b"\0", b"")))


def holds_other_entities(file: SourceFile) -> bool:
    if (head := head_of(file)).startswith(b"PAR1"):
        with file.open_raw() as raw:
            return bool(set(_ENTITY_KEYS) & set(pq.read_schema(raw).names))
    return bool(_ENTITY.search(head.replace(b"\0", b"")))


def is_table_of_works(head: bytes) -> bool:
    """A CSV such as the web site's export; not a mere list of ids, or the corrections."""
    header = head.replace(b"\0", b"").partition(b"\n")[0].lower()
    return (
        not starts_as_json(head)
        and b'":' not in header  # JSON whose first line is cut
        and not binary_form(head)
        and bool(re.search(rb"[,;\t]", header) and re.search(rb"year|cited|citation|title", header))
        and names_a_work(head)
    )


def refuse_flattened(file: SourceFile, head: bytes) -> None:
    """Read as they are, their works would have no journal and no topic."""
    if is_table_of_works(head):
        raise InputError(file, f"is a flattened table (CSV), which cannot be used. {_ADVICE}")
    _refuse_without(file, _flattened_key(_first_keys(head)))


def refuse_flattened_parquet(file: SourceFile) -> None:
    with file.open_raw() as raw:
        names = pq.read_schema(raw).names
    has_sources = {"primary_location", "locations"} & set(names)
    _refuse_without(file, _flattened_key(names) or (None if has_sources else "primary_location"))


def _refuse_without(file: SourceFile, key: str | None) -> None:
    if key:
        raise InputError(file, f"is a flattened table, with no nested {key}. {_ADVICE}")


def _flattened_key(names: Collection[str]) -> str | None:
    for key in _NESTED:
        if key not in names and any(name.startswith((f"{key}.", f"{key}_")) for name in names):
            return key
        # pandas keeps a column for the works that have none, beside the parts of the others.
        if any(name.startswith(f"{key}.") for name in names):
            return key
    is_openalexr = "primary_location" not in names and set(_OPENALEXR_SOURCE_IDS) & set(names)
    return "primary_location" if is_openalexr else None


def _first_keys(head: bytes) -> Collection[str]:
    try:
        first = json.JSONDecoder().raw_decode(head.decode("utf-8-sig", "replace").lstrip("[ \r\n"))
    except (ValueError, RecursionError):
        return ()  # the reader reports it
    return first[0] if isinstance(first[0], dict) else ()
