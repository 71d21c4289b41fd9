"""The imports in the Python API: what `oca imports run` does, returning its tables."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import duckdb

from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError, OcaError, machine_errors
from oca_assets.core.settings import IMPORTS_FILE, Settings, load_settings
from oca_assets.core.sql import identifier
from oca_assets.core.text import suggestion
from oca_assets.imports import gaps, months
from oca_assets.imports.config import load_config
from oca_assets.imports.summary import summarise
from oca_assets.imports.workspace import Workspace, open_workspace
from oca_assets.schema.imports import HARVESTED_RECORDS, IMPORT_TABLES
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.storage.catalog import views


@dataclass(frozen=True, repr=False)
class Prepared:
    summary: str  # as the command prints it
    warnings: list[str]
    missing: list[str]  # the sources and files that could not be read
    review: Path  # the folder with the workbook and the zip

    @property
    def shortfall(self) -> str:
        more = f" (and {len(self.missing) - 1:,} more)" if len(self.missing) > 1 else ""
        return f"the rest is prepared, but this is missing: {self.missing[0]}{more}"

    def __repr__(self) -> str:
        return self.summary.strip()


@dataclass(frozen=True, repr=False)
class Imports(Prepared):
    """The tables are copies in memory, so a later run does not change them."""

    tables: list[str]
    _connection: duckdb.DuckDBPyConnection

    def table(self, name: str) -> Relation:
        if name not in self.tables:
            raise OcaError(f"the imports have no table {name}; {suggestion(name, self.tables)}")
        return self._connection.table(name)

    def sql(
        self, query: str, parameters: Sequence[object] | Mapping[str, object] | None = None
    ) -> Relation:
        """The rows of a DuckDB query over the tables. `parameters` fill its `?` or `$name`."""
        return self._connection.sql(query, params=parameters)


class IncompleteImports(OcaError):
    """A source or a file could not be read. `imports` has all the rest."""

    def __init__(self, imports: Imports) -> None:
        super().__init__(imports.shortfall)
        self.imports = imports


def run_imports(
    first: str | int | date | None = None,
    last: str | int | date | None = None,
    *,
    again: bool = False,
    config: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> Imports:
    """What `oca imports run` does. `first` and `last` are its `--from` and `--to`.

    Any other argument is a setting, such as `home`, and overrides its `OCA_` variable.
    """
    ends = (None if each is None else str(each)[:10] for each in (first, last))
    span = months.span(next(ends), next(ends), again, ("first", "last", "again"))
    with (
        machine_errors(),
        prepared(load_settings(**{"imports": config} | settings), span, again) as (space, done),
    ):
        queries, connection = views(space.home, space.home.manifest()), duckdb.connect()
        for table in (*IMPORT_TABLES, REJECTED_RECORDS):
            rows = queries.get(table.name) or space.db.empty(table.types()).sql_query()
            connection.execute(f"CREATE TABLE {identifier(table.name)} AS {rows}")
    names = sorted(table.name for table in (*IMPORT_TABLES, REJECTED_RECORDS))
    imports = Imports(**vars(done), tables=names, _connection=connection)
    if imports.missing:
        raise IncompleteImports(imports)
    return imports


@contextmanager
def prepared(
    settings: Settings, span: tuple[str, str] | None, again: bool, is_demo: bool = False
) -> Iterator[tuple[Workspace, Prepared]]:
    path = settings.imports or IMPORTS_FILE
    if not load_config(path).sources.has_any:
        raise InputError(path, "names no source; switch one on under [sources], or list files")
    from oca_assets.defs.imports import prepare  # late, since Dagster is slow to import

    prepare(settings := settings.model_copy(update={"imports": path}), span, again, is_demo)
    with open_workspace(settings, is_demo) as space:
        stored = (each.key for each in space.stored(HARVESTED_RECORDS))
        warnings = gaps.warnings_of(space, [m for m in stored if span and span[0] <= m <= span[1]])
        missing = gaps.missing(space)
        yield space, Prepared(summarise(space, warnings, missing), warnings, missing, space.review)
