"""Checksums of stored files."""

import hashlib
from functools import lru_cache
from pathlib import Path


def checksum(path: Path) -> str:
    status = path.stat()
    return _checksum(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def matches(path: Path, expected: str) -> bool:
    try:
        return checksum(path) == expected
    except FileNotFoundError:
        return False


@lru_cache(1 << 16)  # a run's steps read the same files again and again
def _checksum(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
