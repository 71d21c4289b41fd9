"""Checksums of stored files."""

from functools import lru_cache
from pathlib import Path

from oca_assets.core.atomic import sha256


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
    return sha256(path)[:16]
