"""The files of a tar that has tens of millions of them.

`tarfile` keeps every header in memory, and one takes it as long as a small record takes to parse.
"""

import io
import tarfile
from collections.abc import Iterator

_BLOCK = 512
_REGULAR_FILE = (b"0", b"\0", b"7")


def tar_files(stream: io.BufferedReader, most_bytes: int) -> Iterator[tuple[str, bytes | None]]:
    """Each file's name, as far as its header has it, and its bytes unless they are too many."""
    while (header := _exactly(stream, _BLOCK)).strip(b"\0"):
        size = _size(header)
        content = _exactly(stream, size) if size <= most_bytes else None
        _skip(stream, -size % _BLOCK + (size if content is None else 0))
        if header[156:157] in _REGULAR_FILE:
            yield header[:100].rstrip(b"\0").decode(errors="replace"), content


def _size(header: bytes) -> int:
    try:
        size, checksum = (
            int(field.strip(b" \0"), 8) for field in (header[124:136], header[148:156])
        )
    except ValueError:
        raise tarfile.ReadError("invalid header") from None
    # The checksum counts its own eight bytes as spaces.
    if size < 0 or checksum != sum(header.replace(b"\0", b"")) - sum(header[148:156]) + 8 * ord(
        " "
    ):
        raise tarfile.ReadError("bad checksum")
    return size


def _exactly(stream: io.BufferedReader, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise tarfile.ReadError("unexpected end of data")
    return data


def _skip(stream: io.BufferedReader, size: int) -> None:
    while size:
        size -= len(_exactly(stream, min(size, 1 << 20)))
