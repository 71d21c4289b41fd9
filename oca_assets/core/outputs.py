"""Writing into a user's folder. We replace or remove only what we wrote, as we wrote it.

A ledger in the folder holds the checksum of each file that a command put there.
"""

import errno
import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from oca_assets.core.atomic import move_into_place, passing_lock, sha256, temporary_folder
from oca_assets.core.errors import InputError, require_utf8

LEDGER = ".written-by-oca.json"
_FLUSHES_AT_ONCE = 16

# By command and file. A file has two checksums while it is being replaced.
Ledger = dict[str, dict[str, list[str]]]


def _flush_all(folder: Path) -> dict[str, str]:
    """Gets its files onto the disk, and gives their checksums by name. A report has 70,000."""
    start = len(f"{folder}/")
    paths = sorted(f"{parent}/{name}" for parent, _, names in os.walk(folder) for name in names)

    def flush(some: list[str]) -> dict[str, str]:
        checksums = {}
        for path in some:
            with open(path, "rb", buffering=0) as file:
                checksums[path[start:]] = hashlib.file_digest(file, "sha256").hexdigest()
                os.fsync(file.fileno())
        return checksums

    # Flushes that wait at the same time share one commit of the file system.
    with ThreadPoolExecutor(_FLUSHES_AT_ONCE) as pool:
        parts = pool.map(flush, (paths[n::_FLUSHES_AT_ONCE] for n in range(_FLUSHES_AT_ONCE)))
        return dict(sorted(item for part in parts for item in part.items()))


@dataclass(frozen=True)
class Output:
    """The files of one command in one folder."""

    folder: Path
    command: str
    # Finds the command's files that the ledger lacks, by their content.
    unlisted: Callable[[], Iterable[Path]] = tuple
    inputs: Collection[str | Path | None] = ()

    def own_files(self) -> set[str]:
        """The names of those that this command wrote and nobody has changed."""
        return self._unchanged(self._ledger()[self.command])

    def check(self, names: Iterable[str]) -> None:
        """Fail now, and not after the work, if one of these may not be written."""
        self._check(dict.fromkeys(names), self._ledger()[self.command])

    @contextmanager
    def writing(
        self, replacing: Callable[[str], bool] = lambda name: False, lists_itself: bool = False
    ) -> Iterator[Path]:
        """A folder to write in. Its files take their places once all of them are written.

        Earlier files that `replacing` accepts are removed even if nothing takes their place.
        With `lists_itself`, `unlisted` will find the new files, so the ledger leaves them out.
        """
        self._check_place(self.folder)
        with self._naming_a_full_disk(), temporary_folder(self.folder) as scratch:
            aside = scratch / "new"
            aside.mkdir()
            yield aside
            new = _flush_all(aside)
            with passing_lock(self.folder / f"{LEDGER}.lock"):
                ledger = self._ledger()
                self._check(new, listed := ledger[self.command])
                obsolete = self._unchanged(
                    {n: sums for n, sums in listed.items() if n not in new and replacing(n)}
                )
                # First, so that after a kill the old files and the new are both known as ours.
                listed |= {name: [*listed.get(name, ()), new[name]] for name in new}
                self._save(ledger, scratch)
                for folder in self._folders(new):
                    folder.mkdir(parents=True, exist_ok=True)
                for name in new:
                    os.replace(f"{aside}/{name}", f"{self.folder}/{name}")
                for name in obsolete:
                    self._remove(name)
                for entries in ledger.values():
                    for name in entries.keys() & {*new, *obsolete}:
                        del entries[name]
                if not lists_itself:
                    listed |= {name: [checksum] for name, checksum in new.items()}
                self._save(ledger, scratch)

    @contextmanager
    def _naming_a_full_disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise InputError(self.folder, os.strerror(error.errno)) from None
            raise

    def _folders(self, names: Iterable[str]) -> list[Path]:
        return [self.folder / folder for folder in set(map(os.path.dirname, names))]

    def _check(self, new: Mapping[str, str | None], listed: Mapping[str, list[str]]) -> None:
        for folder in self._folders(new):
            self._check_place(folder)
        for name, checksum in new.items():
            if not os.path.lexists(f"{self.folder}/{name}"):
                continue
            path = self.folder / name
            if self._is_input(path):
                raise InputError(path, f"is an input of {self.command}; write to another place")
            if path.is_dir():
                raise InputError(path, f"is a folder, where {self.command} would write a file")
            # Nothing is lost with an empty file, such as `mktemp` makes, or with an equal one.
            if path.is_file() and (
                not path.stat().st_size or sha256(path) in (checksum, *listed.get(name, ()))
            ):
                continue
            fault = (
                f"has been changed since {self.command} wrote it"
                if name in listed
                else f"is not a file as {self.command} wrote it"
            )
            raise InputError(path, f"{fault}; move or delete it, or write to another place")

    @staticmethod
    def _check_place(folder: Path) -> None:
        resolved = folder.resolve()
        require_utf8(resolved)
        for above in (resolved, *resolved.parents):
            if above.exists() and not above.is_dir():
                raise InputError(above, "is a file, where a folder is needed")
            if above.name in ("tables", "cache"):
                from oca_assets.core.files import HOME_MARKER  # late, since it brings in Arrow

                if above.with_name(HOME_MARKER).exists():
                    raise InputError(folder, "is among a home's own files; write to another place")

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(
            os.path.exists(source) and path.samefile(source)
            for source in map(os.path.expanduser, map(str, filter(None, self.inputs)))
        )

    def _unchanged(self, listed: Mapping[str, list[str]]) -> set[str]:
        return {
            name
            for name, checksums in listed.items()
            if sha256(path := self.folder / name) in checksums and not self._is_input(path)
        }

    def _remove(self, name: str) -> None:
        (self.folder / name).unlink()
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it holds other files
                (self.folder / parent).rmdir()

    def _ledger(self) -> Ledger:
        ledger: Ledger = {}
        path = self.folder / LEDGER
        try:
            if path.exists():
                ledger = {
                    command: {name: list(sums) for name, sums in files.items() if self._has(name)}
                    for command, files in json.loads(path.read_bytes()).items()
                }
        except (ValueError, AttributeError, TypeError):
            raise InputError(path, "is damaged; delete it") from None
        known = {name for files in ledger.values() for name in files}
        listed = ledger.setdefault(self.command, {})
        for file in self.unlisted():
            if (name := file.relative_to(self.folder).as_posix()) not in known and self._has(name):
                listed[name] = [sha256(file)]
        return ledger

    def _has(self, name: str) -> bool:
        is_inside = not Path(name).is_absolute() and ".." not in Path(name).parts
        return is_inside and (self.folder / name).is_file()

    def _save(self, ledger: Ledger, scratch: Path) -> None:
        if in_use := {command: files for command, files in ledger.items() if files}:
            (scratch / LEDGER).write_text(json.dumps(in_use, sort_keys=True))
            move_into_place(scratch / LEDGER, self.folder / LEDGER)
        else:
            (self.folder / LEDGER).unlink(missing_ok=True)
