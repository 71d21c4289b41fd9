"""One file of an entity's folder to one Parquet file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb.sqltypes import DuckDBPyType

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile
from oca_assets.core.progress import Progress
from oca_assets.core.sql import Sql
from oca_assets.schema.columns import Table
from oca_assets.schema.entities import folder_of
from oca_assets.sources.entities.kinds import KINDS
from oca_assets.sources.json_records import json_lines
from oca_assets.sources.lines import LINES, csv_header, line_blocks, numbered, parse_json
from oca_assets.sources.openalex.layout import SnapshotFile
from oca_assets.sources.parquet import is_parquet, parquet_as_lines


@dataclass(frozen=True)
class _Key:
    """A key of the records, and the column that it fills."""

    name: str
    column: str
    type: Sql
    structure: object  # for `parse_json`

    @property
    def json(self) -> str:
        return json.dumps(self.structure)


def convert(
    db: Database, table: Table, item: SnapshotFile, file_id: int, to: Path, progress: Progress
) -> None:
    read = _records if item.kind == "entities" else _removed_ids
    with read(db, table, item, file_id, progress) as rows:
        db.write_parquet(rows, to)


@contextmanager
def _records(
    db: Database, table: Table, item: SnapshotFile, file_id: int, progress: Progress
) -> Iterator[Relation]:
    kind, types = KINDS[folder_of(table)], table.types()
    names = [*((name, name) for name in types), *kind.former_names.items()]
    keys = [
        _Key(name, column, Sql(types[column]), _as_text(duckdb.sqltype(types[column])))
        for column, name in names
    ]
    with _lines(db, item.file, [key.name for key in keys], progress) as lines:
        yield db.query(
            "sources/entities/records.sql",
            records=parse_json(db, lines, {key.name: key.structure for key in keys}),
            keys=keys,
            columns=list(types),
            kind=kind,
            folder=folder_of(table),
            file_id=file_id,
            folder_date=item.folder_date,
        )


def _as_text(kind: DuckDBPyType) -> object:
    """The same nesting with text at every leaf, so that a wrong value is not read as none."""
    if kind.id == "struct":
        return {name: _as_text(duckdb.sqltype(str(inner))) for name, inner in kind.children}
    return [_as_text(duckdb.sqltype(str(kind.children[0][1])))] if kind.id == "list" else "VARCHAR"


@contextmanager
def _lines(
    db: Database, file: SourceFile, keys: list[str], progress: Progress
) -> Iterator[Relation]:
    if is_parquet(file):
        with parquet_as_lines(db, file, keys) as lines:
            yield lines
        progress.advance(file.size)
    else:
        with db.streaming(json_lines(file, progress, ["results"]), LINES) as lines:
            yield lines


@contextmanager
def _removed_ids(
    db: Database, table: Table, item: SnapshotFile, file_id: int, progress: Progress
) -> Iterator[Relation]:
    folder = folder_of(table)
    names = ("id", f"{folder.removesuffix('s')}_id")
    with item.file.open(progress) as stream:
        header, blocks = csv_header(line_blocks(item.file, stream))
        columns = [header.index(name) + 1 for name in names if name in header]
        if not columns:
            raise InputError(item.file, f"has no header with a column {' or '.join(names)}")
        with db.streaming(numbered(blocks), LINES) as lines:
            yield db.query(
                "sources/entities/removed.sql",
                lines=lines,
                id_column=columns[0],
                kind=KINDS[folder],
                folder=folder,
                file_id=file_id,
            )
