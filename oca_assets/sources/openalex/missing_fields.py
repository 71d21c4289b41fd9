"""Works that were saved without a field that the method needs, as the API's `select=` does.

Within one record a missing key is a missing value, since some releases leave their nulls out. A key
that no record has was never asked for, and reading it as zero would give wrong figures.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import pyarrow.parquet as pq

from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile
from oca_assets.sources.file_forms import head_of
from oca_assets.sources.json_records import json_lines

Work = Mapping[str, Any]

CITATION_FIELDS = ("cited_by_count", "counts_by_year")
NEEDED_FIELDS = (
    *CITATION_FIELDS,
    *("type", "publication_year", "primary_topic", "primary_location", "locations"),
)

_RECORDS_OF_A_FILE = 1000
_TOPICS_BEGAN = "2024-02"


def refuse_missing_fields(
    source: object, files: Iterable[SourceFile], fields: Sequence[str]
) -> None:
    """The files are judged together. Usually the first record settles it."""
    unseen, missed = set(fields), set()
    for file in files:
        for work in _first_works(file, fields):
            unseen -= {field for field in unseen if _has(work, field)}
            if not unseen:
                return
            missed |= {field for field in unseen if _is_missed(work, field)}
    if missing := [field for field in fields if field in unseen & missed]:
        raise InputError(
            source,
            f"its works have no {' and no '.join(missing)}. Save them again with every field "
            "(from the API, without select=)",
        )


def _has(work: Work, field: str) -> bool:
    # A work may have no topic or no year, but it always has its counts.
    return work.get(field) is not None if field in CITATION_FIELDS else field in work


def _is_missed(work: Work, field: str) -> bool:
    """Whether the field could change what a work that lacks it counts for."""
    # Such a work has no category in any case, and may be older than locations too.
    predates_topics = "" < str(work.get("updated_date") or "") < _TOPICS_BEGAN
    match field, work:
        case "counts_by_year", {"cited_by_count": 0}:
            return False
        case "primary_topic", {"topics": []}:
            return False
        case "primary_location", {"locations": [] | [_]}:
            return False
        case "locations", {"primary_location": {"source": {"type": "journal"}}}:
            return False
        case "doi", {"ids": {**ids}}:
            return "doi" in ids
        case "primary_topic" | "primary_location" | "locations", _:
            return not predates_topics
    return True


def _first_works(file: SourceFile, fields: Sequence[str]) -> Iterator[Work]:
    if head_of(file).startswith(b"PAR1"):
        with file.open_raw() as raw:
            parquet = pq.ParquetFile(raw)
            names = [n for n in (*fields, "id", "updated_date") if n in parquet.schema_arrow.names]
            for batch in parquet.iter_batches(_RECORDS_OF_A_FILE, columns=names):
                yield from batch.to_pylist()
                return
        return
    for batch in json_lines(file, None, ["results"]):
        for line in batch["line"][:_RECORDS_OF_A_FILE]:
            work = None
            with suppress(ValueError, RecursionError):  # the scan has rejected it
                work = json.loads(line.as_py())
            if isinstance(work, dict):
                yield work
        if batch["position"][-1:].to_pylist() >= [_RECORDS_OF_A_FILE]:
            return
