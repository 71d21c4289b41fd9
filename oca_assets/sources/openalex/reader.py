"""One file of the snapshot to one small Parquet file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError, first_line
from oca_assets.core.files import SourceFile
from oca_assets.core.progress import Progress
from oca_assets.core.sql import Sql
from oca_assets.schema.work_details import DETAILS
from oca_assets.sources.json_records import json_records
from oca_assets.sources.lines import (
    LINES,
    csv_header,
    line_batches,
    line_blocks,
    numbered,
    parse_json,
)
from oca_assets.sources.openalex.detail_fields import WORK_WITH_DETAILS
from oca_assets.sources.openalex.fields import REFERENCES, WORK
from oca_assets.sources.openalex.forms import refuse_flattened, refuse_flattened_parquet
from oca_assets.sources.openalex.layout import SnapshotFile
from oca_assets.sources.openalex.merged_sources import read_merged_sources
from oca_assets.sources.openalex.placeholders import PLACEHOLDER_SOURCE
from oca_assets.sources.parquet import is_parquet, parquet_records

_FIRST_RECORD_BYTES = 200_000
_CATEGORIES = (
    ("domain", Sql("record.primary_topic.domain"), "domains/"),
    ("field", Sql("record.primary_topic.field"), "fields/"),
    ("subfield", Sql("record.primary_topic.subfield"), "subfields/"),
    ("topic", Sql("record.primary_topic"), "T"),
)


def convert(
    db: Database,
    item: SnapshotFile,
    file_id: int,
    to: Path,
    progress: Progress,
    with_details: bool = False,
    with_references: bool = False,
) -> None:
    if item.kind == "works":
        reading = _works(db, item, file_id, progress, with_details, with_references)
    elif item.kind == "merged_sources":
        reading = read_merged_sources(db, item.file, file_id, progress)
    else:
        reading = _removed_ids(db, item, file_id, progress)
    try:
        with reading as rows:
            db.write_parquet(rows, to)
    except (duckdb.ConversionException, duckdb.BinderException) as error:
        raise InputError(
            item.file, f"a column has an unexpected type ({first_line(error)})"
        ) from None


@contextmanager
def _works(
    db: Database,
    item: SnapshotFile,
    file_id: int,
    progress: Progress,
    with_details: bool,
    with_references: bool,
) -> Iterator[Relation]:
    keys = (WORK_WITH_DETAILS if with_details else WORK) | (REFERENCES if with_references else {})

    def typed(records: Relation) -> Relation:
        return db.query(
            "sources/openalex/works.sql",
            records=records,
            file_id=file_id,
            folder_date=item.folder_date,
            categories=_CATEGORIES,
            placeholder_source=PLACEHOLDER_SOURCE,
            with_details=with_details,
            with_references=with_references,
            details_type=Sql(DETAILS),
        )

    if is_parquet(item.file):
        refuse_flattened_parquet(item.file)
        with parquet_records(db, item.file, keys) as records:
            yield typed(records)
        progress.advance(item.file.size)
    else:
        with db.streaming(_json_works(item.file, progress), LINES) as lines:
            yield typed(parse_json(db, lines, keys))


def _json_works(file: SourceFile, progress: Progress) -> Iterator[pa.RecordBatch]:
    with file.open(progress) as stream:
        refuse_flattened(file, stream.peek(1)[:_FIRST_RECORD_BYTES])
        yield from line_batches(json_records(file, stream, ["results"]))


@contextmanager
def _removed_ids(
    db: Database, item: SnapshotFile, file_id: int, progress: Progress
) -> Iterator[Relation]:
    with item.file.open(progress) as stream:
        header, blocks = csv_header(line_blocks(item.file, stream))
        columns = [header.index(name) + 1 for name in ("work_id", "id") if name in header]
        if not columns:
            raise InputError(item.file, "has no header with a work_id or id column")
        with db.streaming(numbered(blocks), LINES) as lines:
            yield db.query(
                "sources/openalex/removed_works.sql",
                file_id=file_id,
                id_column=columns[0],
                survivor_column="merge_into_id" in header and header.index("merge_into_id") + 1,
                lines=lines,
            )
