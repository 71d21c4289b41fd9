"""The journal workbook: what SciELO knows of each journal in each year."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.sources import JOURNALS
from oca_assets.sources.accounting import refuse_many_rejects, refuse_no_records, rejects_of
from oca_assets.sources.countries import country_code, country_name, country_names
from oca_assets.sources.sheets import Row, Sheet, read_sheet, snake_case
from oca_assets.storage.loaded import Loaded

_OTHER_SPELLINGS = {
    "openalex_id": "journal_id",
    "year": "publication_year",
    "journal": "journal_title",
    "publisher_name": "journal_publisher",
    "country": "journal_country",
    "journal_issn": "journal_issns",
    "scielo_active_and_valid_in_the_year": "scielo_active_valid",
}
_YES = ("true", "yes", "y", "sim", "si", "s", "x", "verdadeiro", "verdadero")
_NO = ("", "false", "no", "n", "nao", "falso")
_KEY = ("journal_id", "publication_year")
_ACRONYM = "scielo_collection_acronym"
_OUTCOME = {"position": "BIGINT", "rejection": "VARCHAR"}
_BATCH_ROWS = 2048


def load_workbook(db: Database, path: Path | None) -> Loaded:
    if path is None:
        return Loaded(db.empty(JOURNALS.types()))
    sheet = read_sheet(path, _KEY, _column_name)
    flags = _flag_columns(sheet)
    unknown_countries = _name_countries(sheet)

    outcomes: list[tuple[int, str | None]] = []
    listed: dict[tuple[str, int], list[Row]] = defaultdict(list)
    for row in sheet.rows:
        # SciELO's sheet also lists journals that OpenAlex lacks.
        if row.cells["journal_id"]:
            try:
                listed[_key(sheet, row)].append(row)
                outcomes.append((row.number, None))
            except ValueError as error:
                outcomes.append((row.number, str(error)))
    records = _stored(db, (dict(zip(_OUTCOME, row, strict=True)) for row in outcomes), _OUTCOME)
    refuse_many_rejects(db, path, records)
    refuse_no_records(db, path, records)

    disagreements: list[str] = []
    merged = (
        dict(zip(_KEY, key, strict=True)) | _merge(sheet, listed[key], flags, disagreements)
        for key in sorted(listed)
    )
    types = JOURNALS.types() | {"journal_issns": "VARCHAR"}
    for name in sheet.columns:
        types.setdefault(name, "INTEGER" if name in flags else "VARCHAR")
    journals = _stored(db, merged, types)
    filtered = {
        "no journal id": len(sheet.rows) - len(outcomes),
        "journal and year listed again": sum(len(rows) - 1 for rows in listed.values()),
    }
    return Loaded(
        journals.select("* REPLACE (nullif(as_set(issns_in(journal_issns)), []) AS journal_issns)"),
        read=len(sheet.rows),
        filtered={reason: count for reason, count in filtered.items() if count},
        rejects=rejects_of(db, path.name, records),
        warnings=unknown_countries + disagreements,
    )


def _stored(db: Database, rows: Iterator[dict[str, Any]], types: Mapping[str, str]) -> Relation:
    """A batch at a time, so that the rows are never all held twice."""
    schema = db.empty(types).to_arrow_table().schema

    def batches() -> Iterator[pa.RecordBatch]:
        while batch := list(islice(rows, _BATCH_ROWS)):
            yield pa.RecordBatch.from_struct_array(pa.array(batch, pa.struct(schema)))

    with db.streaming(batches(), schema) as streamed:
        return db.store(streamed)


def _column_name(header: str) -> str:
    name = snake_case(header)
    name = _OTHER_SPELLINGS.get(name, name)
    # The workbook's own columns go on to `metrics`, where they must not pose as computed ones.
    return f"workbook_{name}" if METRICS.declares(name) and not JOURNALS.declares(name) else name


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


def _key(sheet: Sheet, row: Row) -> tuple[str, int]:
    journal, year = (row.cells[name] for name in _KEY)
    if row.has_unnamed_cells and sheet.name is None:
        raise ValueError(f"row {row.number} has more cells than the header; quote text with commas")
    if not (
        id_match := re.fullmatch(
            r"(?i)(?:(?:https?://)?openalex\.org/(?:sources/)?)?S([0-9]{1,18})/?", journal
        )
    ):
        raise ValueError(f"{sheet.address(row, _KEY[0])}: {journal!r} is not an id such as S123")
    # A spreadsheet may show a year as 2020.0, or with a thousands separator.
    if not (year_match := re.fullmatch(r"([12])[.,\s]?([0-9]{3})(?:[.,]0+)?", year)):
        raise ValueError(f"{sheet.address(row, _KEY[1])}: {year!r} is not a year")
    return f"https://openalex.org/S{int(id_match[1])}", int(year_match[1] + year_match[2])


def _merge(
    sheet: Sheet, rows: list[Row], flags: set[str], disagreements: list[str]
) -> dict[str, Any]:
    """The rows of one journal and year as one, whatever their order."""
    filled: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        for name, text in row.cells.items():
            if text and name not in _KEY:
                filled[name].append(row)
    merged: dict[str, Any] = dict.fromkeys(flags, 0)
    for name, having in filled.items():
        values = sorted({row.cells[name] for row in having})
        if name in flags:
            merged[name] = max(_flag(sheet, row, name) for row in having)
        elif name == _ACRONYM:
            acronyms = set(re.findall(r"[^;,\s]+", " ".join(values).lower()))
            merged[name] = ";".join(sorted(acronyms)) or None
        elif name == "journal_issns":
            merged[name] = " ".join(values)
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
