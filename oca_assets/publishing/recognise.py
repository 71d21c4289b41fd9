"""Telling a command's earlier output from other files, where no ledger lists it.

SciELO's oca-metrics keeps no ledger, and a file can be copied without it.
"""

import csv
import json
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

import duckdb

from oca_assets.core.outputs import Output
from oca_assets.core.sql import parquet_scan

_LONGEST_FIRST_LINE = 16 << 20


def has_columns(path: Path, columns: Collection[str]) -> bool:
    """Whether it is a Parquet, JSON Lines, CSV or xlsx file with at least these."""
    try:
        return path.is_file() and set(columns) <= set(_columns(path))
    except (ValueError, KeyError, OSError, csv.Error, zipfile.BadZipFile, duckdb.Error):
        return False


def _columns(path: Path) -> list[str]:
    with path.open("rb") as file:
        line = file.readline(_LONGEST_FIRST_LINE)
    if line.startswith(b"PAR1"):
        with duckdb.connect() as connection:
            return connection.sql(f"FROM {parquet_scan([path])}").columns
    if line.startswith(b"PK\3\4"):
        import openpyxl

        with path.open("rb") as file:
            dictionary = openpyxl.load_workbook(file, read_only=True)["dictionary"]
            return [str(row[0]) for row in dictionary.values]
    if line.startswith(b"{"):
        return list(json.loads(line))
    return [name.replace(" ", "_") for name in next(csv.reader([line.decode()]))]


def named_files(
    command: str,
    files: Mapping[Path, Collection[str]],
    inputs: Collection[str | Path | None] = (),
) -> Output:
    """The output of a command that is told its files' names. They are in one folder, and each
    comes with the columns that mark its kind. Fails at once if one may not be written.
    """
    output = Output(
        next(iter(files)).parent,
        command,
        lambda: (path for path, columns in files.items() if has_columns(path, columns)),
        inputs,
    )
    output.check(path.name for path in files)
    return output
