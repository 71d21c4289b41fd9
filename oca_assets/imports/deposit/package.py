"""What a run leaves for the librarian. Making it asks nothing of the repository."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.imports.deposit.additions import additions_of, write_additions
from oca_assets.imports.deposit.archive import folder_of, write_archive
from oca_assets.imports.deposit.ledger import Entry, Ledger
from oca_assets.imports.deposit.review_sheet import Line, write_review_sheet
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.sources.values import text
from oca_assets.schema.import_records import Publication

REVIEW_SHEET = "review.xlsx"
ARCHIVE = "new-items.zip"


def write_package(
    publications: Sequence[Publication], repository: Repository, pdfs: Path, ledger: Path, out: Path
) -> list[Path]:
    """An earlier file that is no longer called for is removed, so that nobody imports it."""
    entries: Sequence[Entry | None] = [None] * len(publications)
    if repository.url:
        (book := Ledger(ledger, repository.url)).load()
        entries = book.entries_of(publications)
    lines = []
    for publication, entry in zip(publications, entries, strict=True):
        made = entry if entry and entry.submission is not None else None
        is_missing = publication.status == "new" and (not made or made.is_blank)
        is_packed = is_missing and text(publication.record.title)
        folder = folder_of(publication) if is_packed else None
        lines.append(Line(publication, made, folder, list(additions_of(publication, repository))))

    if edited := edited_sheet(out):
        _keep(edited)
    with _output(out).writing(replacing=_is_of_the_package) as aside:
        write_review_sheet(lines, aside / REVIEW_SHEET)
        if new := [line.publication for line in lines if line.folder]:
            write_archive(new, repository, pdfs, aside / ARCHIVE)
        write_additions((each for line in lines for each in line.additions), aside)
        return [out / path.name for path in sorted(aside.iterdir())]


def edited_sheet(out: Path) -> Path | None:
    """The review spreadsheet, if somebody has saved it since we wrote it."""
    sheet = out / REVIEW_SHEET
    return sheet if sheet.is_file() and REVIEW_SHEET not in _output(out).own_files() else None


def _keep(sheet: Path) -> None:
    """People sort and annotate the sheet. That must neither be lost nor stop the schedule."""
    names = (sheet.with_stem(f"{sheet.stem}-edited-{number}") for number in count(1))
    kept = sheet.rename(next(name for name in names if not name.exists()))
    log.warning(f"{sheet} was edited, and is kept as {kept.name}. Edits in it change no status.")


def _output(out: Path) -> Output:
    return Output(out, "oca imports run")


def _is_of_the_package(name: str) -> bool:
    return name == ARCHIVE or (name.startswith("add-") and name.endswith(".csv"))
