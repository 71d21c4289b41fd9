"""The journal workbook, and other lists of journals: what they say of each, in one year or all."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, fingerprint, single_file
from oca_assets.core.shards import all_of
from oca_assets.core.text import short
from oca_assets.schema.sources import JOURNALS
from oca_assets.sources import journal_names
from oca_assets.sources.accounting import refuse_many_rejects, refuse_no_records, rejects_of
from oca_assets.sources.countries import country_code, country_name, country_names
from oca_assets.sources.reader import Reader, refuse_blank
from oca_assets.sources.sheets import Row, Sheet, read_table, snake_case
from oca_assets.sources.workbook_columns import as_header, download_of, issn_columns
from oca_assets.storage.loaded import Loaded

_YES = ("true", "yes", "y", "sim", "si", "s", "x", "verdadeiro", "verdadero")
_NO = ("", "false", "no", "n", "nao", "falso")
_KEY = ("journal_id", "publication_year")
_ACRONYM = "scielo_collection_acronym"
_OUTCOME = {"position": "BIGINT", "rejection": "VARCHAR"}
_BATCH_ROWS = 2048

Key = tuple[str, int]  # a journal's id or else its ISSNs; and the year, or 0 for every year


class WorkbookReader(Reader):
    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths

    def fingerprint(self) -> str:
        return fingerprint(map(single_file, self.paths))

    def try_first_records(self, db: Database) -> None:
        for path in self.paths:
            refuse_blank(Location.parse(path))
        load_workbook(db, *self.paths)

    def load(self, db: Database, scratch: Path) -> Loaded:
        return load_workbook(db, *self.paths)


def load_workbook(db: Database, *paths: Path) -> Loaded:
    """Each file keeps its own rows. Which journals they name is settled where they are used."""
    each = [_load(db, path, number) for number, path in enumerate(paths, 1)]
    if not each:
        return Loaded(db.empty(JOURNALS.types()))
    return Loaded(
        all_of(db, (file.rows for file in each), by_name=True),
        read=sum(file.read for file in each),
        filtered=dict(sum((Counter(file.filtered) for file in each), Counter[str]())),
        rejects=all_of(db, (file.rejects for file in each if file.rejects is not None)),
        warnings=[warning for file in each for warning in file.warnings],
    )


def _load(db: Database, path: Path, list_number: int) -> Loaded:
    sheet = read_table(path, as_header, journal_names.WANTED)
    of_issns = issn_columns(list(sheet.columns))
    own, given = _own_columns(sheet, of_issns)
    flags = _flag_columns(sheet) & set(own)
    unknown_countries = _name_countries(sheet)
    outcomes: list[tuple[int, str | None]] = []
    listed: dict[Key, list[Row]] = defaultdict(list)
    for row in sheet.rows:
        # SCImago has a dash for no ISSN.
        if row.cells["journal_id"] or any(re.search("[1-9]", row.cells[n]) for n in of_issns):
            try:
                listed[_key(sheet, row, of_issns)].append(row)
                outcomes.append((row.number, None))
            except ValueError as error:
                outcomes.append((row.number, str(error)))
    records = _stored(db, (dict(zip(_OUTCOME, row, strict=True)) for row in outcomes), _OUTCOME)
    refuse_many_rejects(db, path, records)
    refuse_no_records(db, path, records)

    disagreements: list[str] = []
    merged = (
        {
            "list_number": list_number,
            "listed_as": f"{short(name)} in {year or 'every year'}",
            "journal_id": name if listed[name, year][0].cells["journal_id"] else None,
            "publication_year": year or None,
            "journal_issns": _issns(listed[name, year], of_issns) or None,
            **given,
            **_merge(sheet, listed[name, year], own, flags, disagreements),
        }
        for name, year in sorted(listed)
    )
    types = JOURNALS.types()
    for name in (*given, *own):
        types.setdefault(name, "INTEGER" if name in (*flags, *given) else "VARCHAR")
    rows = _stored(db, merged, types)
    if "scimago_sjr" in own:
        rows = rows.select("* REPLACE (replace(scimago_sjr, ',', '.') AS scimago_sjr)")
    filtered = {
        "no journal id or ISSN": len(sheet.rows) - len(outcomes),
        "journal and year listed again": sum(len(rows) - 1 for rows in listed.values()),
    }
    return Loaded(
        rows,
        read=len(sheet.rows),
        filtered=filtered,
        rejects=rejects_of(db, path.name, records),
        warnings=unknown_countries + disagreements,
    )


def _own_columns(sheet: Sheet, of_issns: list[str]) -> tuple[dict[str, None], dict[str, int]]:
    """The columns that describe a journal, and any flag that it gets just by being listed."""
    has_ids = "journal_id" in sheet.columns
    naming = (*_KEY, "journal_issns", *([] if has_ids else of_issns))
    own = dict.fromkeys(name for name in sheet.columns if name not in naming)
    if flag := download_of(set(map(snake_case, sheet.headings.values()))):
        own.pop("sourceid", None)
        return own, {flag: 1}
    says_nothing = not own and not (has_ids and of_issns)
    return own, {f"is_in_{snake_case(sheet.path.stem)}": 1} if says_nothing else {}


def _issns(rows: list[Row], columns: list[str]) -> list[str]:
    cells = (row.cells[name] for row in rows for name in columns)
    return sorted({issn for cell in cells if cell for issn in _issns_in(cell)})


_issns_in = lru_cache(4096)(journal_names.issns_in)  # a journal has a row for each year


def _stored(db: Database, rows: Iterator[dict[str, Any]], types: Mapping[str, str]) -> Relation:
    """A batch at a time, so that the rows are never all held twice."""
    schema = db.empty(types).to_arrow_table().schema

    def batches() -> Iterator[pa.RecordBatch]:
        while batch := list(islice(rows, _BATCH_ROWS)):
            yield pa.RecordBatch.from_struct_array(pa.array(batch, pa.struct(schema)))

    with db.streaming(batches(), schema) as streamed:
        return db.store(streamed)


@lru_cache(maxsize=256)
def _answer(text: str) -> int | None:
    try:
        return {0.0: 0, 1.0: 1}.get(float(text.replace(",", ".")))
    except ValueError:
        word = snake_case(text) or text
    return 1 if word in _YES else 0 if word in _NO else None


def _name_countries(sheet: Sheet) -> list[str]:
    """Gives each country its usual name. Returns a warning of those that are not known."""
    unknown = set()
    for row in sheet.rows:
        if written := row.cells.get("journal_country"):
            row.cells["journal_country"] = country_name(written)
            if country_code(written) not in country_names():
                unknown.add(repr(written))
    listed = _first_few(sorted(unknown), ", ")
    return [f"{sheet.path.name}: kept as written, since no country has the name: {listed}"] * bool(
        unknown
    )


def _flag_columns(sheet: Sheet) -> set[str]:
    # Most of CAPES's columns are flags, but a grade such as "A1" is text.
    graded = {
        name
        for row in sheet.rows
        for name, text in row.cells.items()
        if name.startswith("capes_") and _answer(text) is None
    }
    return {
        name
        for name in sheet.columns.keys() - graded
        if name.startswith(("is_", "capes_")) or name == "scielo_active_valid"
    }


def _key(sheet: Sheet, row: Row, of_issns: list[str]) -> Key:
    journal, year = (row.cells[name] for name in _KEY)
    if row.has_unnamed_cells and sheet.name is None:
        raise ValueError(f"row {row.number} has more cells than the header; quote text with commas")
    name = journal_names.journal_id(journal) if journal else " ".join(_issns([row], of_issns))
    if not name:
        column = _KEY[0] if journal else next(n for n in of_issns if row.cells[n])
        expected = "an id such as S123" if journal else "an ISSN"
        raise ValueError(f"{sheet.address(row, column)}: {row.cells[column]!r} is not {expected}")
    if _KEY[1] not in sheet.columns:
        return name, 0
    # A spreadsheet may show a year as 2020.0, or with a thousands separator.
    if not (year_match := re.fullmatch(r"([12])[.,\s]?([0-9]{3})(?:[.,]0+)?", year)):
        raise ValueError(f"{sheet.address(row, _KEY[1])}: {year!r} is not a year")
    return name, int(year_match[1] + year_match[2])


def _merge(
    sheet: Sheet,
    rows: list[Row],
    own: Mapping[str, None],
    flags: set[str],
    disagreements: list[str],
) -> dict[str, Any]:
    """The rows of one journal and year as one, whatever their order."""
    filled: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        for name, text in row.cells.items():
            if text and name in own:
                filled[name].append(row)
    merged: dict[str, Any] = dict.fromkeys(flags, 0)
    for name, having in filled.items():
        values = sorted({row.cells[name] for row in having})
        if name in flags:
            merged[name] = max(_flag(sheet, row, name) for row in having)
        elif name == _ACRONYM:
            acronyms = set(re.findall(r"[^;,\s]+", " ".join(values).lower()))
            merged[name] = ";".join(sorted(acronyms)) or None
        elif _KEY[1] not in sheet.columns and not JOURNALS.declares(name):
            merged[name] = "; ".join(values)  # as Qualis has a row for each of a journal's areas
        else:
            merged[name] = values[0]
            if len(values) > 1:
                numbers = _first_few([str(row.number) for row in having], ", ")
                disagreements.append(
                    f"{sheet.path.name}, rows {numbers}: {name} is "
                    f"{_first_few([repr(v) for v in values], ' or ')}; {values[0]!r} is used"
                )
    return merged


def _first_few(items: list[str], separator: str) -> str:
    return separator.join(items if len(items) <= 6 else [*items[:5], f"{len(items) - 5:,} more"])


def _flag(sheet: Sheet, row: Row, name: str) -> int:
    answer = _answer(row.cells[name])
    if answer is None:
        cause = f"{row.cells[name]!r} is neither yes nor no; write 1 or 0"
        raise InputError(sheet.path, f"{sheet.address(row, name)}: {cause}")
    return answer
