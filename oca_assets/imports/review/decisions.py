"""The librarian's decisions on works and authors, as a list of changes. The latest counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from pydantic import BaseModel

from oca_assets.imports import saved
from oca_assets.imports.identity import Finder

ACCEPT, REJECT, AGAIN, CONFIRM, REFUSE = "accept", "reject", "again", "confirm", "refuse"
AUTHOR = "author"
_FILE = "works.json"


class Change(BaseModel):
    day: date
    work: str  # its title, for whoever reads the file
    names: list[str]  # as identity.py knows a work by
    status: str  # that it had then
    what: str  # decision, title, type, collection, note or author
    value: str = ""  # an empty one withdraws the earlier
    author: str = ""
    position: int = 0
    person_id: str = ""
    person: str = ""


@dataclass
class Decided:
    """The changes to one work, the earliest first."""

    changes: list[Change] = field(default_factory=list)

    def __getitem__(self, what: str) -> str:
        return next((each.value for each in reversed(self.changes) if each.what == what), "")

    @property
    def authors(self) -> list[Change]:
        return [each for each in self.changes if each.what == AUTHOR]

    def accepts(self, status: str) -> bool:
        """Whether she accepted it while it had that status, and so knew of it."""
        last = next((each for each in reversed(self.changes) if each.what == "decision"), None)
        return bool(last and (last.value, last.status) == (ACCEPT, status))


class Decisions(BaseModel):
    changes: list[Change] = []
    # The checksum of the workbook that was read last, and its edits that are no decisions.
    followed: str = ""
    not_followed: list[str] = []

    def on(self, works: Sequence[Sequence[str]]) -> list[Decided]:
        """For each work, given by its names."""
        finder, found = Finder(works), [Decided() for _ in works]
        for change in self.changes:
            if (index := finder.find(change.names)) is not None:
                found[index].changes.append(change)
        return found

    def save(self, folder: Path) -> None:
        saved.save(folder / _FILE, self)


def load_decisions(folder: Path) -> Decisions:
    return saved.load(folder / _FILE, Decisions)
