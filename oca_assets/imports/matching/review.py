"""The doubtful pairs that a librarian is asked about, and the answers, which are kept."""

import csv
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from oca_assets.core.atomic import move_into_place, temporary_folder
from oca_assets.core.errors import InputError
from oca_assets.core.text import short
from oca_assets.schema.import_records import Record
from oca_assets.sources.sheets import NamedCells, read_sheet

QUESTIONS = "doubtful_pairs.csv"
DECISIONS = "decisions.csv"

_COLUMNS = (
    *("decision", "note", "reason", "title", "other_title"),
    *("details", "other_details", "key", "other_key"),
)
IS_SAME = {"same": True, "yes": True, "different": False, "no": False}

Keys = tuple[str, str]


@dataclass(frozen=True)
class Pairs:
    folder: Path  # where the questions are asked
    answers: Path  # the file that keeps the answers

    @classmethod
    def inside(cls, folder: Path) -> Self:
        return cls(folder, folder / DECISIONS)

    def decisions(self) -> dict[Keys, bool]:
        """Whether two records, by their keys in sorted order, are one work."""
        rows = sorted(self.rows().items())
        return {keys: IS_SAME[row["decision"]] for keys, row in rows if row["decision"]}

    def rows(self) -> dict[Keys, NamedCells]:
        """The questions and the answers. Of two files that answer one, that saved last counts."""
        names = (self.answers, self.folder / DECISIONS, self.folder / QUESTIONS)
        # A spreadsheet may have saved any of them as a workbook.
        paths = dict.fromkeys(path.with_suffix(end) for path in names for end in (".csv", ".xlsx"))
        saved = (path for path in paths if path.exists() and path.stat().st_size)
        rows: dict[Keys, NamedCells] = {}
        for path in sorted(saved, key=lambda path: path.stat().st_mtime_ns):
            for keys, row in _rows(path).items():
                if row["decision"] or keys not in rows:
                    rows[keys] = row
        return rows

    def ask(self, doubts: Iterable[tuple[Record, Record, str]]) -> None:
        """Keep the answers that were given, and ask what is open now."""
        saved = self.rows()  # again, for what was saved while the records were compared
        questions = {}
        for a, b, reason in doubts:
            note = saved.get(keys := _keys(a.key, b.key), NamedCells())["note"]
            row = NamedCells({"note": note, "reason": reason} | _side(a) | _side(b, "other_"))
            questions[keys] = row
        self._save(questions | {keys: row for keys, row in saved.items() if row["decision"]})

    def answer(self, changes: Iterable[Mapping[str, str]]) -> None:
        """Each has two keys, and a new `decision` or `note`. An empty decision withdraws one."""
        rows = self.rows()
        for change in changes:
            rows.setdefault(_keys(change["key"], change["other_key"]), NamedCells()).update(change)
        self._save(rows)

    def _save(self, rows: Mapping[Keys, NamedCells]) -> None:
        decided = [row for _, row in sorted(rows.items()) if row["decision"]]
        # First, so that a kill between the two loses no answer.
        if decided or self.answers.exists():
            _write(self.answers, decided)
        _write(self.folder / QUESTIONS, [row for row in rows.values() if not row["decision"]])


def _keys(one: str, other: str) -> Keys:
    return min(one, other), max(one, other)


def _rows(path: Path) -> dict[Keys, NamedCells]:
    sheet = read_sheet(path, ("decision", "key", "other_key"))
    rows: dict[Keys, NamedCells] = {}
    for row in sheet.rows:
        cells = row.cells
        keys, typed = _keys(cells["key"], cells["other_key"]), cells["decision"]
        if not typed:
            rows.setdefault(keys, cells)
            continue
        if (is_same := IS_SAME.get(typed.lower())) is None:
            fault = f"{short(typed)!r} is no decision; write same or different"
            raise InputError(path, f"{sheet.address(row, 'decision')}: {fault}")
        for column in ("key", "other_key"):
            if ":" not in cells[column]:
                fault = "a record's key, such as wos:000123, is needed here"
                raise InputError(path, f"{sheet.address(row, column)}: {fault}")
        cells["decision"] = "same" if is_same else "different"
        if rows.get(keys, cells)["decision"] not in ("", cells["decision"]):
            fault = "an earlier row decides this pair the other way; keep one"
            raise InputError(path, f"{sheet.address(row, 'decision')}: {fault}")
        rows[keys] = cells
    return rows


def _side(record: Record, prefix: str = "") -> dict[str, str]:
    details = (
        "; ".join(author.name for author in record.authors[:4]),
        record.year,
        record.type,
        record.journal,
        record.volume and f"vol. {record.volume}",
        record.issue and f"no. {record.issue}",
        record.pages and f"pp. {record.pages}",
        record.article_number and f"art. {record.article_number}",
        record.doi or record.url,
    )
    return {
        f"{prefix}title": short(record.title),
        f"{prefix}details": " | ".join(map(short, filter(None, details))),
        f"{prefix}key": record.key,
    }


def _write(path: Path, rows: Iterable[Mapping[str, str]]) -> None:
    table = list(rows)
    columns = list(dict.fromkeys((*_COLUMNS, *(name for row in table for name in row))))
    with temporary_folder(path.parent) as scratch:
        # With a byte order mark, or Excel misreads the accents.
        with (scratch / path.name).open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(columns)
            writer.writerows([_as_text(row.get(name, "")) for name in columns] for row in table)
        if not path.exists() or path.read_bytes() != (scratch / path.name).read_bytes():
            move_into_place(scratch / path.name, path)


def _as_text(cell: str) -> str:
    """After an apostrophe, a spreadsheet does not run a cell as a formula."""
    return re.sub(r"^(?=\s*[=+@-])", "'", cell)
