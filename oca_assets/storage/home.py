"""The home: the folder that holds every result."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from oca_assets.core.atomic import move_into_place, scratch_folder
from oca_assets.core.errors import InputError, require_utf8
from oca_assets.core.files import HOME_MARKER
from oca_assets.core.progress import log
from oca_assets.core.text import suggestion
from oca_assets.storage.checksums import matches
from oca_assets.storage.manifest import (
    FORMAT_VERSION,
    PRESENT,
    PREVIOUS,
    Edition,
    File,
    Manifest,
    StoredPartition,
)

CATALOG = "oca.duckdb"
SAMPLE = "sample"
# Files here are named by their checksums and never change. `tables/` has links to them.
STORE = ".store"
# A run can build any other file again, but not the knowledge of what the home holds.
MANIFEST_COPY = f"{STORE}/manifest.json"


@dataclass(frozen=True)
class Home:
    path: Path
    is_synthetic: bool
    edition: Edition | None = None  # that is read in place of the present results

    @classmethod
    def open(cls, path: Path, edition: str | None = None) -> Self:
        require_utf8(path.resolve())
        if not cls.exists(path):
            raise InputError(path, "is not a home; `oca run --home` or `oca demo` makes one")
        manifest = _read_manifest(path)
        if edition in (None, PRESENT):
            return cls(path.resolve(), manifest.synthetic)
        return cls(path.resolve(), manifest.synthetic, find_edition(path, manifest, str(edition)))

    def __str__(self) -> str:
        return f"{self.path}, edition {self.edition.name}" if self.edition else str(self.path)

    @staticmethod
    def exists(path: Path) -> bool:
        return (path / HOME_MARKER).is_file() or (path / MANIFEST_COPY).is_file()

    @classmethod
    def open_or_create(cls, path: Path, is_synthetic: bool = False) -> Self:
        if not cls.exists(path):
            cls(path.resolve(), is_synthetic)._create()
        home = cls.open(path)
        if home.is_synthetic != is_synthetic:
            holds = "the synthetic sample" if home.is_synthetic else "real results"
            raise InputError(path, f"holds {holds}, and the two never mix; choose another home")
        return home

    def _create(self) -> None:
        if self.path.is_file():
            raise InputError(self.path, "is a file; a home is a folder")
        require_utf8(self.path)
        refuse_as_database_path(self.path)
        names = (CATALOG, "tables", "cache", STORE, *([SAMPLE] if self.is_synthetic else []))
        taken = [name for name in names if (self.path / name).exists()]
        if taken and not self.exists(self.path):  # another run may have just made it
            cause = f"is not a home, and a home would write over its {taken[0]}"
            raise InputError(self.path, f"{cause}; choose another folder")
        with scratch_folder(self.path) as scratch, self.lock("commit"):
            if not self.exists(self.path):
                self.save(Manifest(synthetic=self.is_synthetic), scratch)

    def lock(self, name: str) -> FileLock:
        return FileLock(self.path / f".{name}.lock")

    @contextmanager
    def alone(self) -> Iterator[None]:
        lock = self.lock("run")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.info(f"Waiting for another run in {self.path}")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def cache(self, table: str) -> Path:
        return self.path / "cache" / table

    def manifest(self) -> Manifest:
        manifest = _read_manifest(self.path)
        if self.edition is None:
            return manifest
        now = manifest.edition(self.edition.name)
        if now is None or now.manifests != self.edition.manifests:
            raise InputError(self, "was removed or replaced while it was being read")
        return self.manifest_of(self.edition)

    def manifest_of(self, edition: Edition) -> Manifest:
        for file in filter(self.is_intact, edition.manifests):
            return _read_edition(self.path / file.path)
        cause = f"is missing or damaged. Restore it, or remove the edition {edition.name}"
        raise InputError(self.path / edition.manifests[0].path, cause)

    def why_it_lacks(self, table: str) -> str | None:
        """If it was left out of `previous`."""
        if self.edition and table in self.edition.lacks:
            advice = "`oca edition save NAME` keeps results whole"
            return f"lacks {table}, which was left out to spare the disk; {advice}"
        return None

    def save(self, manifest: Manifest, scratch: Path) -> None:
        """The caller holds the lock `commit`."""
        text = manifest.to_json().encode()
        for target in (self.path / HOME_MARKER, self.path / MANIFEST_COPY):
            if not target.is_file() or target.read_bytes() != text:
                (scratch / HOME_MARKER).write_bytes(text)
                move_into_place(scratch / HOME_MARKER, target)

    def is_intact(self, file: File) -> bool:
        path = self.path / file.path
        return matches(path, file.checksum) if file.checksum else path.is_file()

    def damaged(self, files: Sequence[File]) -> list[File]:
        with ThreadPoolExecutor(4) as pool:  # which starts no thread until it is given work
            intact = list((pool.map if len(files) > 2 else map)(self.is_intact, files))
        return [file for file, is_intact in zip(files, intact, strict=True) if not is_intact]

    def verified(self, stored: StoredPartition, files: Sequence[File]) -> list[Path]:
        """Some of a partition's files, about to be read."""
        for file in self.damaged(files):
            state = "damaged" if (self.path / file.path).exists() else "missing"
            if self.edition:
                cause = f"is {state}, and is of {stored.table} in the edition {self.edition.name}"
                raise InputError(self.path / file.path, f"{cause}; restore it from a backup")
            raise InputError(
                self.path / stored.name_of(file),
                f"is {state}; `oca run`, or materializing {stored.table}, builds it again",
            )
        return [self.path / file.path for file in files]


def find_edition(path: Path, manifest: Manifest, name: str) -> Edition:
    if edition := manifest.edition(name):
        return edition
    names = [each.name for each in manifest.editions]
    advice = suggestion(name, names) if names else "`oca edition save NAME` saves one"
    if name == PREVIOUS:
        advice = "a run keeps it once it has replaced some results"
    raise InputError(path, f"has no edition {name}; {advice}")


@lru_cache(64)  # such a file never changes
def _read_edition(path: Path) -> Manifest:
    return Manifest.from_json(json.loads(path.read_bytes()))


def refuse_as_database_path(path: Path) -> None:
    """DuckDB takes a "?" for the start of a URL's query, and then cannot find its own log."""
    if "?" in str(path.resolve()):
        raise InputError(path.resolve(), "DuckDB cannot write a database where the path has a ?")


def _read_manifest(home: Path) -> Manifest:
    for name in (HOME_MARKER, MANIFEST_COPY):
        try:
            saved = json.loads((home / name).read_bytes())
            version = int(saved["format_version"])
            if version == 1 and "published" not in saved:
                from oca_assets.storage.format_1 import read_format_1

                return read_format_1(home, bool(saved.get("synthetic")))
            if version <= FORMAT_VERSION:
                return Manifest.from_json(saved)
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            continue
        raise InputError(
            home,
            f"has format {version}, from a newer oca-assets; this one reads up to "
            f"{FORMAT_VERSION}. Upgrade oca-assets",
        )
    raise InputError(
        home / HOME_MARKER, "is damaged, and has no good copy; restore it, or use a new home"
    )
