"""A DuckDB file as the place of a release."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from oca_assets.core.database import Database
from oca_assets.core.errors import InputError
from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.publishing.warehouse.tables import replace_release
from oca_assets.schema.columns import Table
from oca_assets.storage.home import CATALOG, Home, refuse_as_database_path
from oca_assets.storage.results import Results

_ALIAS = "target"


@contextmanager
def attached_file(db: Database, path: Path, label: Path | None = None) -> Iterator[str]:
    """Gives the database's name. A new file gets the format that old clients can open."""
    _check_place(path)
    version = None
    if not path.exists():
        Output(path.parent, "oca publish").check([path.name])  # not among a home's own files
        version = "v1.0.0"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        db.execute(
            "ATTACH {{ path }} AS {{ alias | name }}"
            " (TYPE duckdb {% if version %}, STORAGE_VERSION {{ version }}{% endif %})",
            path=path.absolute(),
            alias=_ALIAS,
            version=version,
        )
        try:
            yield _ALIAS
            db.execute("CHECKPOINT {{ alias | name }}", alias=_ALIAS)
        finally:
            with suppress(duckdb.Error):  # after a full disk, whose own error says more
                db.execute("DETACH {{ alias | name }}", alias=_ALIAS)
    except (duckdb.OutOfMemoryException, duckdb.InterruptException):
        raise
    except duckdb.Error as error:
        is_locked = "Could not set lock" in str(error)
        cause = "is open in another program; close it there" if is_locked else error
        raise InputError(label or path, cause) from None


def database_output(out: Path) -> Output:
    """Where `oca export` writes its database. Fails at once if it may not."""
    path = out / CATALOG
    _check_place(path)
    # DuckDB would apply that log to the new file.
    if (changes := Path(f"{path}.wal")).exists():
        raise InputError(changes, f"holds changes to {CATALOG}; move both, or write elsewhere")
    output = Output(out, "oca export")
    output.check([CATALOG])
    return output


def export_database(results: Results, tables: Sequence[Table], output: Output) -> None:
    path = output.folder / CATALOG
    log.info(f"Writing {path}: {len(tables)} {'table' if len(tables) == 1 else 'tables'}")
    with output.writing() as aside, attached_file(results.db, aside / CATALOG, path) as database:
        replace_release(results, tables, database, str(path))


def _check_place(path: Path) -> None:
    refuse_as_database_path(path)
    for spelling in (path, path.resolve()):
        if spelling.name.lower() == CATALOG and Home.exists(spelling.parent):
            raise InputError(path, "is a home's own catalog; write to another place")
