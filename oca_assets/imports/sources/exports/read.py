"""An export file of any kind, told by its content."""

import csv
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.core.text import decode_saved
from oca_assets.imports.sources.collect import collect, refuse_many_rejects
from oca_assets.imports.sources.exports import ris, table, wos
from oca_assets.schema.import_records import Harvest
from oca_assets.sources.csv_grid import csv_grids
from oca_assets.sources.grid import MAX_UNPACKED_BYTES


def read_export(path: Path) -> Harvest:
    """Every record in the file's order, repeats included. Each is either kept or rejected."""
    try:
        with long_cells():
            harvest = _read(path)
    except OSError as error:
        raise InputError(path, error.strerror) from None
    refuse_many_rejects(harvest)
    if harvest.rejects and not harvest.records:
        raise InputError(path, f"holds no usable records ({harvest.rejects[0].reason})")
    return harvest


def is_tagged(path: Path) -> bool:
    """Whether it is in one of Web of Science's own forms, or RIS."""
    text = "" if zipfile.is_zipfile(path) else _text(path)
    return wos.is_tab_delimited(text) or wos.is_plain_text(text) or ris.is_ris(text)


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_UNPACKED_BYTES:
        raise InputError(path, f"is over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
    # Files that were joined have a byte order mark inside, and one file can mix line endings.
    return re.sub(r"\r\n?", "\n", decode_saved(path.read_bytes()) or "").replace("\ufeff", "")


def _read(path: Path) -> Harvest:
    if zipfile.is_zipfile(path):
        from oca_assets.sources.xlsx_grid import xlsx_grids  # openpyxl is slow to import

        return table.read_table(path, xlsx_grids(path))
    text = _text(path)
    if wos.is_tab_delimited(text):
        return collect(path, wos.tab_entries(text), wos.record)
    if wos.is_plain_text(text):
        return collect(path, wos.plain_entries(path, text), wos.record)
    if ris.is_ris(text):
        return collect(path, ris.entries(path, text), ris.record)
    return table.read_table(path, csv_grids(path))


@contextmanager
def long_cells() -> Iterator[None]:
    """The authors of one physics paper can pass the csv module's limit of 128 KiB."""
    usual = csv.field_size_limit(MAX_UNPACKED_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)
