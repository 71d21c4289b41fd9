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

RECORD_ACTIONS = ("join", "separate")
LINK_ACTIONS = ("link", "unlink", "set_journal")
_ACTIONS = (*RECORD_ACTIONS, *LINK_ACTIONS, "same_journal", "accept")
_ID = r"(?:(?:https?://)?openalex\.org/(?:works/|sources/)?)?{}([0-9]{{1,18}})/?"


@dataclass(frozen=True, order=True)
class Correction:
    action: str
    pid: str = ""  # PID, or PID:collection
    other_pid: str = ""
    number: int = 0  # of the work or the journal
    other_number: int = 0  # of a journal that is named besides
    # Of the row of `link_review` that is accepted.
    review_id: str = ""
    kind: str = ""


@dataclass(frozen=True)
class Corrections:
    rows: dict[Correction, int]  # each with its row in the file

    def of(self, *actions: str) -> list[Correction]:
        return sorted(entry for entry in self.rows if entry.action in actions)

    @property
    def same_journals(self) -> list[tuple[int, int]]:
        return [(entry.number, entry.other_number) for entry in self.of("same_journal")]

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
                **dict.fromkeys(("action", "pid", "other_pid", "review_id", "kind"), "TEXT"),
                **dict.fromkeys(("number", "other_number"), "BIGINT"),
            },
        )


def read_corrections(path: Path | None) -> Corrections:
    """A wrong entry stops the run: leaving out a decision would change a number in silence."""
    if path is None:
        return Corrections({})
    sheet = read_sheet(path, ["action"])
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
    if entry.action not in (*RECORD_ACTIONS, *LINK_ACTIONS):
        return []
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

    def number(column: str, letter: str) -> int:
        return int(cell(column, _ID.format(letter), f"an id such as {letter}123")[1])

    actions = "|".join(_ACTIONS).replace("_", "[ _-]")
    action = snake_case(cell("action", actions, f"one of {', '.join(_ACTIONS)}")[0])
    if action in RECORD_ACTIONS:
        return Correction(action, reference("pid"), reference("other_pid"))
    if action in LINK_ACTIONS:
        named = number("journal_id", "S") if action == "set_journal" else number("work_id", "W")
        return Correction(action, reference("pid"), number=named)
    if action == "same_journal":
        # A file that lacks the column `other_journal_id` can have the ids in any others.
        columns = ("journal_id", "other_journal_id", "pid", "other_pid", "work_id")
        ids = sorted({number(column, "S") for column in columns if row.cells[column]})
        if len(ids) != 2:
            cause = "needs two different ids, in the columns journal_id and other_journal_id"
            raise InputError(sheet.path, f"row {row.number} {cause}")
        return Correction(action, number=ids[0], other_number=ids[1])
    if row.cells["review_id"]:
        review_id = cell("review_id", "[0-9a-f]{16}", "a review_id, which has 16 characters")[0]
        return Correction(action, review_id=review_id.lower())
    return Correction(
        action,
        reference("pid"),
        reference("other_pid") if row.cells["other_pid"] else "",
        number("work_id", "W") if row.cells["work_id"] else 0,
        number("journal_id", "S") if row.cells["journal_id"] else 0,
        kind=row.cells["kind"].lower(),
    )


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
