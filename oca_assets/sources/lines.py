"""Files of one record a line, streamed to DuckDB in blocks."""

import codecs
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oca_assets.engine import Database, Relation
from oca_assets.errors import InputError
from oca_assets.progress import Progress
from oca_assets.sources.files import SourceFile

MAX_RECORD_BYTES = 64 << 20  # the largest OpenAlex record seen is 1.6 MB
OVER_THE_LIMIT = f"over the limit of {MAX_RECORD_BYTES >> 20} MiB"
_READ_BYTES = 256 << 10  # stays in the processor's cache
_BATCH_BYTES = 8 << 20

LINES = pa.schema([("position", pa.int64()), ("line", pa.binary())])


def line_blocks(file: SourceFile, stream: io.BufferedReader) -> Iterator[list[bytes]]:
    """Whole lines, a block at a time, without ever holding a line that is past the limit."""
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    count = 0
    while block := stream.read(_READ_BYTES):
        lines = io.BytesIO(block).readlines()
        if not block.endswith(b"\n"):
            lines[-1] += stream.readline(MAX_RECORD_BYTES)
        count += len(lines)
        if len(lines[-1]) > MAX_RECORD_BYTES:
            raise InputError(file, f"line {count:,} is {OVER_THE_LIMIT}")
        yield lines


def json_line_blocks(file: SourceFile, stream: io.BufferedReader) -> Iterator[list[bytes]]:
    last = b""
    for lines in line_blocks(file, stream):
        last = lines[-1]
        yield lines
    if last.strip() and not last.endswith(b"\n"):
        try:
            json.loads(last)
        except RecursionError:
            return  # too deep to tell here; whoever parses the line decides
        except ValueError:
            raise InputError(
                file, "truncated, or not JSON: it ends in the middle of a record"
            ) from None


def _joined(blocks: Iterable[list[bytes]]) -> Iterator[pa.Array]:
    arrays, size = [], 0
    for lines in blocks:
        arrays.append(pa.array(lines, pa.binary()))
        size += arrays[-1].nbytes
        if size >= _BATCH_BYTES:
            yield pa.concat_arrays(arrays)
            arrays, size = [], 0
    if arrays:
        yield pa.concat_arrays(arrays)


def numbered(blocks: Iterable[list[bytes]]) -> Iterator[pa.RecordBatch]:
    """Batches of `LINES`. A blank line is no record, but it keeps its number."""
    first = 1
    for lines in _joined(blocks):
        batch = pa.record_batch([np.arange(first, first + len(lines)), lines], schema=LINES)
        first += len(lines)
        has_text = pc.match_substring_regex(batch["line"], r"\S")
        yield batch.filter(has_text) if has_text.false_count else batch


def json_lines(file: SourceFile, progress: Progress | None) -> Iterator[pa.RecordBatch]:
    with file.open(progress) as stream:
        yield from numbered(json_line_blocks(file, stream))


def parse_json(db: Database, lines: Relation, structure: Mapping[str, Any]) -> Relation:
    """Adds `record`: the declared keys of each line, or NULL where the line is not JSON."""
    return db.sql(
        r"""
        SELECT position, line, coalesce(
            try(from_json(decode(line), {{ structure }})),
            -- Half a surrogate pair, as in a cut abstract, is no reason to lose the record.
            try(from_json(regexp_replace(
                decode(line),
                '(?i)(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}',
                '\1', 'g'
            ), {{ structure }}))
        ) AS record
        FROM {{ lines }}
        """,
        lines=lines,
        structure=json.dumps(structure),
    )
