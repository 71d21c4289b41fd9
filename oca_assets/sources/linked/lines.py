"""A dump's records as lines, whether it is JSON Lines, a JSON array, CSV or a zip of these."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import cast

from oca_assets.core.errors import InputError, first_line
from oca_assets.core.files import SourceFile
from oca_assets.core.progress import Progress
from oca_assets.sources.json_records import json_records
from oca_assets.sources.lines import line_blocks

_PAGE_KEYS = ("message", "items", "events")


def json_blocks(file: SourceFile, progress: Progress) -> Iterator[bytes]:
    for stream in _streams(file, ".json", progress):
        for lines in json_records(file, stream, _PAGE_KEYS):
            yield b"".join(lines.to_pylist())


def csv_blocks(file: SourceFile, progress: Progress) -> Iterator[bytes]:
    """The header is the first line. A zip's later members repeat it."""
    for stream in _streams(file, ".csv", progress):
        yield from line_blocks(file, stream)


def _streams(file: SourceFile, suffix: str, progress: Progress) -> Iterator[io.BufferedReader]:
    if not file.name.lower().endswith(".zip"):
        with file.open(progress) as stream:
            yield stream
        return
    try:
        with file.open_raw() as raw, zipfile.ZipFile(raw) as archive:
            names = [
                n for n in sorted(archive.namelist()) if n.endswith(suffix) and "__MACOSX" not in n
            ]
            # Some of ROR's zips hold the same records in both of its schemas.
            for name in [n for n in names if "schema_v2" in n] or names:
                with archive.open(name) as member:
                    yield io.BufferedReader(cast(io.RawIOBase, member))
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(file, f"truncated or corrupt ({first_line(error)})") from None
    progress.advance(file.size)
