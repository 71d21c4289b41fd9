"""Files of one record a line, streamed to DuckDB in blocks."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError

MAX_RECORD_BYTES = 64 << 20  # the largest OpenAlex record seen is 1.6 MB
OVER_THE_LIMIT = f"over the limit of {MAX_RECORD_BYTES >> 20} MiB"
_READ_BYTES = 120 << 10  # stays in the processor's cache, and the allocator reuses its pages
_BATCH_BYTES = 16 << 20
_BATCH_BLOCKS = 4096
_HEADER_BYTES = 16 << 10

LINES = pa.schema([("position", pa.int64()), ("line", pa.binary())])


def line_blocks(source: object, stream: io.BufferedReader, head: bytes = b"") -> Iterator[bytes]:
    """Whole lines, a block at a time, without ever holding a line that is past the limit.

    `head` is what has been read of the stream already.
    """
    block = (head + stream.read(_READ_BYTES)).removeprefix(codecs.BOM_UTF8)
    while block:
        rest = stream.readline(MAX_RECORD_BYTES)
        if len(rest) == MAX_RECORD_BYTES:
            raise InputError(source, f"a line is {OVER_THE_LIMIT}")
        yield block + rest
        block = stream.read(_READ_BYTES)


def csv_header(blocks: Iterator[bytes]) -> tuple[list[str], Iterator[bytes]]:
    """The names in the first line, and all the blocks again."""
    first = next(blocks, b"\n")
    if b"\n" not in first.rstrip():  # lines that end in a carriage return alone, as on old Macs
        first = first.replace(b"\r", b"\n")
    line = first[:_HEADER_BYTES].splitlines()[0].decode(errors="replace")
    return [name.strip() for name in next(csv.reader([line.lower()]))], chain([first], blocks)


def _split(block: bytes) -> pa.Array:
    """The block's lines, as a view of it."""
    ends = np.flatnonzero(np.frombuffer(block, np.uint8)[:-1] == ord("\n")) + 1
    offsets = np.concatenate(([0], ends, [len(block)]), dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block)]
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)


def line_arrays(blocks: Iterable[bytes]) -> Iterator[pa.Array]:
    arrays, size = [], 0
    for block in blocks:
        arrays.append(_split(block))
        size += len(block)
        if size >= _BATCH_BYTES or len(arrays) >= _BATCH_BLOCKS:
            yield pa.concat_arrays(arrays)
            arrays, size = [], 0
    if arrays:
        yield pa.concat_arrays(arrays)


def numbered(blocks: Iterable[bytes], first: int = 1) -> Iterator[pa.RecordBatch]:
    return line_batches(line_arrays(blocks), first)


def line_batches(arrays: Iterable[pa.Array], first: int = 1) -> Iterator[pa.RecordBatch]:
    """Batches of `LINES`. A blank line is no record, but it keeps its number."""
    for lines in arrays:
        batch = pa.record_batch([np.arange(first, first + len(lines)), lines], schema=LINES)
        first += len(lines)
        has_text = pc.match_substring_regex(batch["line"], r"\S")
        yield batch.filter(has_text) if has_text.false_count else batch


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
