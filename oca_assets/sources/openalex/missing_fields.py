"""Works that were saved without a field that the method needs, as the API's `select=` does.

Within one record a missing key is a missing value, since some releases leave their nulls out. A key
that no record has was never asked for, and reading it as zero would give wrong figures.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import pyarrow.parquet as pq

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile
from oca_assets.core.settings import Settings
from oca_assets.schema.columns import FIRST_CITING_YEAR
from oca_assets.sources.file_forms import head_of, some_of
from oca_assets.sources.json_records import json_lines
from oca_assets.sources.openalex.countable import is_countable
from oca_assets.sources.openalex.layout import SnapshotFile

_TOPICS_BEGAN = "2024-02-01"
_PARQUET_ROWS = 1000
# Either of these alone gives most works their journal.
_LOCATIONS = ("primary_location", "locations")
_REFERENCES = "referenced_works"


def check_fields(
    db: Database,
    source: object,
    files: Mapping[int, SnapshotFile],
    works: Relation,
    settings: Settings,
) -> list[str]:
    """Refuses the works that lack a field throughout, and returns warnings of lesser gaps.

    A saved file answers for itself. A release's parts answer together, since a small one may well
    hold no work with a topic; one answers alone only for a count that its other counts call for.
    """
    dumps = (
        settings.crossref,
        settings.unpaywall,
        settings.opencitations,
        settings.crossref_events,
        settings.orcid,
    )
    shown = db.records(
        '{% include "sources/openalex/fields_shown.sql" %}',
        works=works,
        is_countable=is_countable(settings),
        joins_on_dois=any((settings.scielo, *dumps)),
        needs_references=settings.citations,
        topics_began=_TOPICS_BEGAN,
        first_citing_year=FIRST_CITING_YEAR,
    )
    by_id = {row["file_id"]: row for row in shown}
    found = [(item, by_id[file_id]) for file_id, item in files.items() if file_id in by_id]
    warnings = []
    for item, row in found:
        fields = row["contradicted"] if item.folder_date else _in_doubt([row])
        warnings += _judge(item.file, [item.file], fields)
    parts = [(item.file, row) for item, row in found if item.folder_date]
    warnings += _judge(source, [file for file, _ in parts], _in_doubt([row for _, row in parts]))
    if count := sum(row["cited_without_years"] for _, row in found):
        names = some_of([item.file.name for item, row in found if row["cited_without_years"]])
        warnings.append(
            f"counts_by_year is missing from {count:,} of the cited works, which therefore have "
            f"no citations in any window: {names}"
        )
    return warnings


def _in_doubt(files: Sequence[Mapping[str, Any]]) -> list[str]:
    """The fields that would matter to these files' works, and of which the scan found no value."""
    shown = {field for file in files for field in file["shown"]}
    wanted = dict.fromkeys(field for file in files for field in file["wanted"])
    return [field for field in wanted if field not in shown]


def _judge(source: object, files: Iterable[SourceFile], fields: Sequence[str]) -> list[str]:
    missing, gaps = _never_saved(files, fields), []
    if _REFERENCES in missing:  # the graph's own check tells whether too much is lost
        missing.remove(_REFERENCES)
        gaps.append(f"{_REFERENCES}, so the citation graph lacks what they cite")
    if len(missing) == 1 and missing[0] in _LOCATIONS:
        (other,) = set(_LOCATIONS) - set(missing)
        gaps.append(f"{missing[0]}, so {other} alone gives their journals")
    elif missing:
        raise InputError(
            source,
            f"its works have no {' and no '.join(missing)}. Save them again with every field "
            "(from the API, without select=)",
        )
    return [f"{source}: its works have no {gap}" for gap in gaps]


def _never_saved(files: Iterable[SourceFile], fields: Sequence[str]) -> list[str]:
    """Only the files tell a null from an absent key. Usually their first record settles it."""
    unseen = list(fields)
    for file in files if unseen else ():
        for work in _works(file, unseen):
            unseen = [field for field in unseen if not _answers(work, field)]
            if not unseen:
                return []
    return unseen


def _answers(work: Mapping[str, Any], field: str) -> bool:
    """Whether the work has the field, or says in another that there is nothing to have."""
    match field, work:
        case (("cited_by_count" | "counts_by_year"), _):
            # A work may have no topic or no year, but it always has its counts.
            return work.get(field) is not None
        case "primary_topic", {"topics": []}:
            return True
        case "doi", {"ids": {**ids}} if "doi" not in ids:
            return True
    return field in work


def _works(file: SourceFile, fields: Sequence[str]) -> Iterator[Mapping[str, Any]]:
    if head_of(file).startswith(b"PAR1"):
        with file.open_raw() as raw:
            parquet = pq.ParquetFile(raw)
            names = [name for name in ("id", *fields) if name in parquet.schema_arrow.names]
            for batch in parquet.iter_batches(_PARQUET_ROWS, columns=names):
                yield from batch.to_pylist()
        return
    for batch in json_lines(file, None, ["results"]):
        for line in batch["line"]:
            work = None
            with suppress(ValueError, RecursionError):  # the scan has rejected it
                work = json.loads(line.as_py())
            if isinstance(work, dict):
                yield work
