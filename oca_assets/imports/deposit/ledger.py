"""What has been deposited where, and how far each deposit got. It has a small file for each."""

import os
import re
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from oca_assets.core.atomic import move_into_place
from oca_assets.core.errors import InputError
from oca_assets.core.progress import log
from oca_assets.imports.identity import Finder
from oca_assets.schema.import_records import Publication
from oca_assets.sources.titles import normal_title

# "creating" and "submitting" are noted before their requests, whose replies may never arrive.
Stage = Literal[
    "creating",
    "created",
    "described",
    "linked",
    "submitting",
    "draft",
    "review",
    "public",
    "removed",
]
SETTLED: tuple[Stage, ...] = ("review", "public", "removed")
_TELLING_TITLE = 30  # letters


class Entry(BaseModel):
    name: str = Field(default_factory=lambda: uuid.uuid4().hex)
    title: str
    keys: list[str]  # of every record that the work has had, the oldest first
    collection: str
    stage: Stage = "creating"
    submission: int | None = None
    item: str | None = None
    people: dict[int, str] = Field(default_factory=dict)  # to link, by index among the authors
    # What a draft was left for want of. It is taken up again when one of them is there.
    wants: list[Literal["file", "optional file", "review"]] = Field(default_factory=list)
    note: str | None = None
    # The item was read back with its title, authors, date, DOI and file, or somebody has removed
    # it after it was submitted. Without this, no stage counts as done.
    is_verified: bool = False

    @property
    def is_settled(self) -> bool:
        """No deposit has anything more to do for it."""
        return self.is_verified and self.stage in SETTLED

    @property
    def is_blank(self) -> bool:
        """Nothing of the work is known to be in the repository, although a draft may be."""
        return not self.is_verified and self.stage in ("creating", "created", "draft", "removed")


class Ledger:
    """One server's, so that a trial on a test server does not count for the real one."""

    def __init__(self, folder: Path, url: str) -> None:
        self.folder = folder / re.sub(r"[^\w.]+", "-", url.partition("://")[2])
        self.entries: dict[str, Entry] = {}

    def load(self) -> None:
        self.entries = {}
        for path in sorted(self.folder.glob("[!.]*.json")):
            try:
                entry = Entry.model_validate_json(path.read_bytes())
            except ValidationError:
                raise InputError(path, "is damaged; restore it, or delete it") from None
            entry.name = path.stem
            self.entries[entry.name] = entry

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A second deposit waits, and then finds the work of the first in the ledger."""
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.info("another deposit is under way; waiting for it")
            lock.acquire()
        try:
            self.load()
            yield
        finally:
            lock.release()

    def save(self, entry: Entry, stage: Stage | None = None) -> None:
        entry.stage = stage or entry.stage
        (aside := self.folder / ".entry").write_bytes(entry.model_dump_json(indent=1).encode())
        move_into_place(aside, self.folder / f"{entry.name}.json")
        folder = os.open(self.folder, os.O_RDONLY)
        try:
            os.fsync(folder)  # or a power cut could lose the new name
        finally:
            os.close(folder)
        self.entries[entry.name] = entry

    def forget(self, keys: Collection[str]) -> None:
        """So that a work which the repository has refused is deposited anew."""
        for entry in self.entries.values():
            if entry.is_settled and not set(entry.keys).isdisjoint(keys):
                (self.folder / f"{entry.name}.json").unlink(missing_ok=True)

    def entries_of(self, publications: Sequence[Publication]) -> list[Entry | None]:
        """Where a work has since been split, its entry stays with the part that was deposited."""
        finder = Finder([*each.keys, _by_title(each.record.title or "")] for each in publications)
        found: list[Entry | None] = [None] * len(publications)
        # Where two have been joined, the one that got further counts.
        for entry in sorted(self.entries.values(), key=_progress):
            if (index := finder.find([*entry.keys, _by_title(entry.title)])) is not None:
                found[index] = entry
        return found


def _by_title(title: str) -> str:
    """The key of a record without an id changes with its citation, while a long title stays."""
    plain = normal_title(title)
    return f"title:{plain}" if len(plain) >= _TELLING_TITLE else ""


def keys_of(publication: Publication) -> list[str]:
    own = [key for key in publication.keys if key == publication.record.key]
    return list(dict.fromkeys([*own, *publication.keys]))


def _progress(entry: Entry) -> tuple[bool, bool, bool]:
    return entry.is_settled, not entry.is_blank, entry.item is not None


def ledger_of(folder: Path, url: str | None) -> Ledger:
    """As it is now. It is empty where there is no server to deposit in."""
    ledger = Ledger(folder, url or "")
    if url:
        ledger.load()
    return ledger
