"""What a file holds, by its name or its first bytes. No file that could hold data goes unnamed."""

import posixpath
import re
from collections.abc import Sequence

from oca_assets.core.compression import COMPRESSED
from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
HEAD_BYTES = 16 << 10
TAR = "a tar archive"

# Made to hold data, in a form that nothing here reads.
_UNREADABLE_SUFFIXES = (
    *(".7z", ".rar", ".z", ".br", ".lz", ".lzma", ".lzo", ".snappy"),
    *(".rds", ".rda", ".rdata", ".pkl", ".pickle", ".feather", ".arrow", ".avro", ".orc"),
)
_NOTE = re.compile(
    r"(?i)(readme|licen[cs]e|changelog|release_notes|robots|(md5|sha\d+)sums?)(\.(txt|html?|rst))?"
    r"|manifest.*|_success|thumbs\.db|desktop\.ini|\..*"
    r"|.*\.(md|md5|sha\d+|crc|torrent|log|sh|py|r)"
)
_BINARY_FORMS = {
    "a zip archive": rb"PK\x03\x04",
    TAR: rb"(?s).{257}ustar(\x00| {2}\x00)",
    "a 7z archive": rb"7z\xbc\xaf\x27\x1c",
    "a RAR archive": rb"Rar!\x1a\x07",
    "a Parquet file": rb"PAR1",
}


def suffix(name: str) -> str:
    """In lower case, and under any compression: `.json` for `a.JSON.gz`, nothing for `a.gz`."""
    return posixpath.splitext(re.sub(f"{COMPRESSED}$", "", name.lower()))[1]


def is_note(name: str) -> bool:
    """A file that comes with data and holds none, such as a README or a checksum."""
    return bool(_NOTE.fullmatch(posixpath.basename(name)))


def head_of(file: SourceFile) -> bytes:
    with file.open() as stream:
        return stream.read(HEAD_BYTES)


def binary_form(head: bytes) -> str | None:
    return next((form for form, magic in _BINARY_FORMS.items() if re.match(magic, head)), None)


def starts_as_json(head: bytes) -> bool:
    # The zeros and the byte order marks are those of UTF-8 and UTF-16.
    return bool(re.match(rb'[\xef\xbb\xbf\xff\xfe\s\0\[]*\{[\s\0]*"', head))


def refuse_unreadable(source: object, name: str) -> None:
    if (ending := suffix(name)) in _UNREADABLE_SUFFIXES:
        raise InputError(
            source,
            f"could hold records, but {ending} files cannot be read; unpack or convert it, or move "
            "it out of the folder",
        )


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def not_read(names: Sequence[str], reason: str) -> list[str]:
    """One warning for all of them, or none."""
    return [f"not read, as {reason}: {some_of(names)}"] if names else []
