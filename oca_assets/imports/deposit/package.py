"""What a run leaves for the librarian. Making it asks nothing of the repository."""

from collections.abc import Sequence
from pathlib import Path

from oca_assets.core.outputs import Output
from oca_assets.imports.deposit.additions import additions_of, write_additions
from oca_assets.imports.deposit.archive import folder_of, write_archive
from oca_assets.imports.deposit.ledger import Entry, Ledger
from oca_assets.imports.deposit.review_sheet import Line, write_review_sheet
from oca_assets.schema.import_records import Publication
from oca_assets.sources.dspace.config import Repository
from oca_assets.sources.imports.values import text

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
        is_packed = publication.status == "new" and text(publication.record.title) and not made
        folder = folder_of(publication) if is_packed else None
        lines.append(Line(publication, made, folder, list(additions_of(publication, repository))))

    with Output(out, "oca imports run").writing(replacing=_is_of_the_package) as aside:
        write_review_sheet(lines, aside / REVIEW_SHEET)
        if new := [line.publication for line in lines if line.folder]:
            write_archive(new, repository, pdfs, aside / ARCHIVE)
        write_additions((each for line in lines for each in line.additions), aside)
        return [out / path.name for path in sorted(aside.iterdir())]


def _is_of_the_package(name: str) -> bool:
    return name == ARCHIVE or (name.startswith("add-") and name.endswith(".csv"))
