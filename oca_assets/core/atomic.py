"""Files that appear whole or not at all, and scratch space that a killed run cannot leak."""

import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

SCRATCH = ".scratch"

# This process's temporary folders, for whoever has to end it without unwinding.
open_folders: set[Path] = set()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def move_into_place(finished: Path, target: Path) -> None:
    """Both are on one file system. The data reaches the disk before the name does."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with finished.open("rb") as file:
        os.fsync(file.fileno())
    finished.replace(target)


@contextmanager
def passing_lock(path: Path, timeout: float = -1) -> Iterator[None]:
    """A lock that leaves no file behind, unless its process is killed."""
    with FileLock(path, timeout, thread_local=False):
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


@contextmanager
def temporary_folder(parent: Path, prefix: str = ".oca-scratch-") -> Iterator[Path]:
    """A folder of this process's own. Its lock dies with the process, marking it as left over."""
    parent.mkdir(parents=True, exist_ok=True)
    for lock in parent.glob(f"{prefix}*.lock"):
        if re.fullmatch("[0-9a-f]{32}", lock.stem.removeprefix(prefix)):
            # Unless it is in use, or another user's.
            with suppress(Timeout, OSError), passing_lock(lock, timeout=0):
                shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
    folder = parent / f"{prefix}{uuid.uuid4().hex}"
    with passing_lock(Path(f"{folder}.lock")):
        try:
            open_folders.add(folder)
            folder.mkdir(0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            open_folders.discard(folder)


def scratch_folder(parent: Path) -> AbstractContextManager[Path]:
    """A temporary folder in a home."""
    return temporary_folder(parent / SCRATCH, prefix="")
