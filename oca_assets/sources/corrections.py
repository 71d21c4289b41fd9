"""The corrections file: an analyst's decisions about links, applied in every run."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, digest
from oca_assets.sources.openalex.merged_works import surviving_works
from oca_assets.sources.reader import Reader, refuse_blank
from oca_assets.sources.sheets import Row, Sheet, read_sheet, snake_case

# Each action, and the column that it needs beside `pid`.
_NEEDS = {
    "join": "other_pid",
    "separate": "other_pid",
    "link": "work_id",
    "unlink": "work_id",
    "set_journal": "journal_id",
}
RECORD_ACTIONS = ("join", "separate")
LINK_ACTIONS = ("link", "unlink", "set_journal")


@dataclass(frozen=True, order=True)
class Correction:
    action: str
    pid: str  # PID, or PID:collection
    other_pid: str = ""
    number: int = 0  # of the work or the journal


@dataclass(frozen=True)
class Corrections:
    rows: dict[Correction, int]  # each with its row in the file

    def of(self, *actions: str) -> list[Correction]:
        return sorted(entry for entry in self.rows if entry.action in actions)

    def following_merges(self, db: Database, scan_cache: Iterable[Path]) -> "Corrections":
        """With each merged-away work as its survivor, unless an entry decides otherwise of that."""
        of_works = self.of("link", "unlink")
        if not of_works:
            return self
        named = db.sql("SELECT unnest({{ n }}) AS work_number", n=[e.number for e in of_works])
        survivors = dict(surviving_works(db, scan_cache, named).fetchall())
        decided = {question: answer for entry in of_works for question, answer in _decisions(entry)}
        rows = dict(self.rows)
        for entry in (entry for entry in of_works if entry.number in survivors):
            moved = replace(entry, number=survivors[entry.number])
            decisions = dict(_decisions(moved))
            if all(decided.get(asked, answer) == answer for asked, answer in decisions.items()):
                decided |= decisions
                rows.setdefault(moved, rows.pop(entry))
        return Corrections(rows)

    def relation(self, db: Database) -> Relation:
        return db.from_records(
            (asdict(entry) | {"row": row} for entry, row in self.rows.items()),
            {
                "row": "INTEGER",
                "action": "TEXT",
                "pid": "TEXT",
                "other_pid": "TEXT",
                "number": "BIGINT",
            },
        )


def read_corrections(path: Path | None) -> Corrections:
    """A wrong entry stops the run: leaving out a decision would change a number in silence."""
    if path is None:
        return Corrections({})
    sheet = read_sheet(path, ("action", "pid"))
    rows: dict[Correction, int] = {}
    decided: dict[object, tuple[object, int]] = {}
    for row in sheet.rows:
        if row.cells["action"].startswith("#"):
            continue
        entry = _entry(sheet, row)
        for question, answer in _decisions(entry):
            earlier, earlier_row = decided.setdefault(question, (answer, row.number))
            if earlier != answer:
                raise InputError(path, f"row {row.number} contradicts row {earlier_row}")
        rows.setdefault(entry, row.number)
    return Corrections(rows)


def _decisions(entry: Correction) -> list[tuple[object, object]]:
    if entry.action in RECORD_ACTIONS:
        return [(frozenset((entry.pid, entry.other_pid)), entry.action)]
    if entry.action == "set_journal":
        return [(entry.pid, entry.number)]
    pair: tuple[object, object] = ((entry.pid, entry.number), entry.action)
    return [pair, (entry.number, entry.pid)] if entry.action == "link" else [pair]


def _entry(sheet: Sheet, row: Row) -> Correction:
    def cell(column: str, pattern: str, example: str) -> re.Match[str]:
        if column not in sheet.columns:
            raise InputError(sheet.path, f"row {row.number} needs a column named {column}")
        if match := re.fullmatch(pattern, row.cells[column], re.IGNORECASE):
            return match
        cause = f"{row.cells[column]!r} is not {example}"
        raise InputError(sheet.path, f"{sheet.address(row, column)}: {cause}")

    def reference(column: str) -> str:
        match = cell(column, r"(?:scielo:)?([^\s:]+)(:[^\s:]+)?", "a PID or PID:collection")
        return match[1].upper() + (match[2] or "").lower()

    actions = "|".join(_NEEDS).replace("_", "[ _-]")
    action = snake_case(cell("action", actions, f"one of {', '.join(_NEEDS)}")[0])
    column = _NEEDS[action]
    if column == "other_pid":
        return Correction(action, reference("pid"), reference(column))
    letter = "W" if column == "work_id" else "S"
    match = cell(
        column,
        rf"(?:(?:https?://)?openalex\.org/(?:works/|sources/)?)?{letter}([0-9]{{1,18}})/?",
        f"an id such as {letter}123",
    )
    return Correction(action, reference("pid"), number=int(match[1]))


@dataclass(frozen=True)
class CorrectionsReader(Reader):
    path: Path
    actions: Sequence[str]

    def fingerprint(self) -> str | None:
        """By content: editing a note, or an entry of another kind, makes nothing stale."""
        entries = read_corrections(self.path).of(*self.actions)
        return f"{len(entries)} entries {digest(entries)}" if entries else None

    def try_first_records(self, db: Database) -> None:
        refuse_blank(Location.parse(self.path))
