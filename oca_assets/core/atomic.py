"""Files that appear whole or not at all, and scratch space that a killed run cannot leak."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

SCRATCH = ".scratch"


def move_into_place(finished: Path, target: Path) -> None:
    """Both are on one file system. The data reaches the disk before the name does."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with finished.open("rb") as file:
        os.fsync(file.fileno())
    finished.replace(target)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder of this process's own. Its lock dies with the process, marking it as left over."""
    root = parent / SCRATCH
    root.mkdir(parents=True, exist_ok=True)
    folder = root / uuid.uuid4().hex
    lock = FileLock(f"{folder}.lock", thread_local=False)
    # Under one lock, so that nobody takes a folder that is being set up for a leftover.
    with FileLock(root / "sweep"):
        for other in root.glob("*.lock"):
            with suppress(Timeout), FileLock(other, timeout=0):
                _remove(other.with_suffix(""))
        lock.acquire()
    try:
        folder.mkdir()
        yield folder
    finally:
        _remove(folder)
        lock.release()


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.with_suffix(".lock").unlink(missing_ok=True)
