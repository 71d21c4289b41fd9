"""Compressed bytes, told by their content and not by their name."""

import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from zlib_ng import gzip_ng, zlib_ng

from oca_assets.core.errors import InputError, first_line

COMPRESSED = r"\.(?:gz|gzip|bz2|xz|zst|zstd|lz4)"  # a pattern for the end of a file's name

_BUFFER_BYTES = 1 << 18
_ARROW_CODECS = {b"BZh": "bz2", b"\x28\xb5\x2f\xfd": "zstd", b"\x04\x22\x4d\x18": "lz4"}
_DAMAGE: tuple[Any, ...] = (
    *(EOFError, zlib.error, zlib_ng.error, gzip_ng.BadGzipFile, lzma.LZMAError),
    *(pa.ArrowInvalid, tarfile.TarError, zipfile.BadZipFile),
)


def decompressed(stream: io.BufferedReader) -> io.BufferedReader:
    """Unlike DuckDB's readers, these verify the checksum."""
    head = stream.peek(6)[:6]
    if head.startswith(b"\x1f\x8b\x08"):
        inflated: io.BufferedReader = gzip_ng.open(stream)
        return inflated
    if head.startswith(b"\xfd7zXZ\0"):
        return buffered(lzma.open(stream))
    for magic, codec in _ARROW_CODECS.items():
        if head.startswith(magic):
            return buffered(pa.CompressedInputStream(stream, codec))
    return stream


def buffered(stream: Any) -> io.BufferedReader:
    """Anything with `readinto`, as a stream whose `peek` sees well ahead."""
    return io.BufferedReader(stream, _BUFFER_BYTES)


@contextmanager
def read_errors(source: object) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(source, f"truncated or corrupt ({first_line(error)})") from None
    except OSError as error:
        # Arrow's codecs report damage as an OSError.
        is_damage = re.search("(?i)compress", str(error)) and "AWS Error" not in str(error)
        cause = "truncated or corrupt" if is_damage else "cannot be read"
        raise InputError(source, f"{cause} ({first_line(error)})") from None
