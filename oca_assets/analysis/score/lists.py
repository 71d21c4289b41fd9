"""Lists of works, as people paste, save and export them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.imports.sources.exports.producers import reading_of
from oca_assets.imports.sources.exports.read import is_tagged, long_cells, read_export
from oca_assets.sources.grid import Cells
from oca_assets.sources.sheets import Names, NoHeaderError, read_lines, read_table, snake_case
from oca_assets.sources.work_ids import Readings, ids_in

Given = str | os.PathLike[str]
Works = Given | Iterable[Given] | Mapping[str, Given | Iterable[Given]]

_GROUP = "group"
_ID_WORDS = {"doi", "dois", "di", "pid", "pids", "openalex"}
_ID_HEADINGS = {"id", "ids", "work", "work_id", "identifier", "url", "link", "input"}
_UNNAMED, _NO_GROUP = "list", "(no group)"


@dataclass(frozen=True, slots=True)
class Line:
    group: str
    number: int  # in its file
    text: str
    readings: Readings  # none, if it has no id
    file: str | None = None


def read_sets(works: Works) -> list[Line]:
    """From files, from ids, or from either by the name of their group."""
    if isinstance(works, Mapping):
        return [line for name, own in works.items() for line in _of_one_set(own, str(name))]
    return _of_one_set(works, None)


def _of_one_set(works: Given | Iterable[Given], group: str | None) -> list[Line]:
    is_one = isinstance(works, str | os.PathLike)
    given = [works] if isinstance(works, str | os.PathLike) else list(works)
    files = {
        number: Path(each).expanduser()
        for number, each in enumerate(given, 1)
        if isinstance(each, os.PathLike) or _is_file(str(each), is_one)
    }
    stems = [path.stem for path in set(files.values())]
    lines: list[Line] = []
    for number, each in enumerate(given, 1):
        if path := files.get(number):
            name = path.stem if stems.count(path.stem) == 1 else str(path)
            lines += _read_file(path, group or name)
        else:
            lines += _lines(group or _UNNAMED, number, ["" if each is None else str(each)])
    return lines


def _is_file(text: str, stands_alone: bool) -> bool:
    return os.path.isfile(os.path.expanduser(text)) or (stands_alone and not ids_in(text))


def _read_file(path: Path, group: str) -> list[Line]:
    if not path.is_file():
        raise InputError(path, "is a folder" if path.is_dir() else "does not exist")
    with long_cells():
        lines = list(_of_export(path, group) if is_tagged(path) else _of_table(path, group))
    if not any(line.readings for line in lines):
        raise InputError(path, "holds no DOI, OpenAlex work id or SciELO PID")
    return lines


def _of_table(path: Path, group: str) -> Iterator[Line]:
    try:
        sheet = read_table(path, _as_header, "a column named doi")
    except NoHeaderError:
        yield from _of_plain_lines(path, group, read_lines(path))
        return
    producer = reading_of("table", dict.fromkeys(sheet.columns, ())).producer
    if producer.source == "scopus" and _GROUP not in sheet.columns:
        yield from _of_export(path, group)
        return
    naming = sorted(filter(_names_works, sheet.columns), key=lambda name: "doi" not in name)
    if len(sheet.columns) == 1 and any(row.has_unnamed_cells for row in sheet.rows):
        # One column, whose lines have commas of their own.
        below = [row for row in read_lines(path) if row[0] >= sheet.rows[0].number]
        yield from _of_plain_lines(path, group, below)
        return
    for row in sheet.rows:
        if row.has_unnamed_cells and sheet.name is None:
            cause = "has more cells than the header; quote text with commas"
            raise InputError(path, f"row {row.number} {cause}")
        own = (row.cells[_GROUP] or _NO_GROUP) if _GROUP in sheet.columns else group
        cells = [row.cells[name] for name in naming if row.cells[name]]
        yield from _lines(own, row.number, cells or [row.cells["title"]], path.name)


def _of_plain_lines(path: Path, group: str, rows: list[tuple[int, list[str]]]) -> Iterator[Line]:
    for number, cells in rows:
        yield from _lines(
            group, number, ["\t".join(cells)] if _are_ids(cells) else cells, path.name
        )


def _are_ids(cells: list[str]) -> bool:
    """Whether they are several works of one kind, and not one work by its DOI and its id."""
    kinds = [found[0][0][0] for found in map(ids_in, cells) if found] if len(cells) > 1 else []
    return len(kinds) > 1 and len(set(kinds)) == 1


def _of_export(path: Path, group: str) -> Iterator[Line]:
    harvest = read_export(path)
    records, rejected = iter(harvest.records), {r.position: r.reason for r in harvest.rejects}
    for number in range(1, harvest.read + 1):
        if number in rejected:
            yield Line(group, number, f"(unreadable: {rejected[number]})", [], path.name)
        else:
            record = next(records)
            readings = [("doi", record.doi)] if record.doi else []
            yield Line(group, number, record.doi or record.title or "", readings, path.name)


def _lines(group: str, number: int, cells: list[str], file: str | None = None) -> Iterator[Line]:
    """A cell can name several works. The other cells of a row name the same work as the first."""
    named = [(cell, found) for cell in cells if (found := ids_in(cell.strip()))]
    if not named:
        yield Line(group, number, "; ".join(cells), [], file)
    elif len(named[0][1]) > 1:
        yield from (Line(group, number, named[0][0], each, file) for each in named[0][1])
    else:
        readings = [reading for _, found in named for reading in found[0]]
        yield Line(group, number, named[0][0], readings, file)


def _as_header(cells: Cells) -> Names:
    names: Names = {}
    for position, cell in cells.items():
        if name := _GROUP if snake_case(cell) == "grupo" else snake_case(cell):
            is_repeat = name in names.values() and name != _GROUP
            names[position] = f"{name}_{position + 1}" if is_repeat else name
    # A line such as "doi: 10.1/x" is an entry.
    is_header = any(map(_names_works, names.values())) and not any(map(ids_in, cells.values()))
    return names if is_header else {}


def _names_works(name: str) -> bool:
    words = name.split("_")
    is_of_others = {"book", "journal", "source", "cited", "references", "author"} & set(words)
    return name in _ID_HEADINGS or bool(
        _ID_WORDS & set(words) and len(words) < 4 and not is_of_others
    )


def keys_of(db: Database, lines: list[Line]) -> Relation:
    """Each `line`'s readings as they compare, in the order of their `preference`."""
    rows = [
        (index, preference, kind, text)
        for index, line in enumerate(lines)
        for preference, (kind, text) in enumerate(line.readings)
    ]
    types = {"line": pa.int32(), "preference": pa.int32(), "kind": pa.string(), "text": pa.string()}
    columns = {
        name: pa.array([row[n] for row in rows], t) for n, (name, t) in enumerate(types.items())
    }
    keys = db.sql(
        """
        SELECT line, min(preference) AS preference, kind, CASE kind
            WHEN 'doi' THEN normal_doi(text) WHEN 'work' THEN text::BIGINT::VARCHAR ELSE text
        END AS key
        FROM {{ rows }} WHERE key IS NOT NULL GROUP BY line, kind, key
        """,
        rows=db.store_arrow(pa.table(columns)),
    )
    return db.store(keys)
