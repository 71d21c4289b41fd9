"""What a run leaves for the librarian. Making it asks nothing of the repository."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.core.outputs import Output
from oca_assets.imports import months
from oca_assets.imports.deposit.additions import additions_of, write_additions
from oca_assets.imports.deposit.archive import folder_of, write_archive
from oca_assets.imports.deposit.ledger import ledger_of
from oca_assets.imports.deposit.offers import ARCHIVE, EARLIER, Batch, load_offers, zip_for
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.review.workbook import Extras, Line, write_workbook
from oca_assets.imports.sources.values import text
from oca_assets.imports.statuses import NEW, REJECTED
from oca_assets.schema.import_records import Publication

REVIEW_SHEET = "review.xlsx"
_HANDED_OVER = "handed-over"


def write_package(
    publications: Sequence[Publication],
    repository: Repository,
    pdfs: Path,
    ledger: Path,
    out: Path,
    batch: Batch,
    extras: Extras,
) -> list[Path]:
    """An earlier file that is no longer called for is removed, so that nobody imports it."""
    entries, offers = (
        ledger_of(ledger, repository.url).entries_of(publications),
        load_offers(ledger),
    )
    for offer in offers.works:
        offer.packed_in = None
    lines, zips = [], defaultdict(list)
    for publication, entry, offer in zip(
        publications, entries, offers.of(publications), strict=True
    ):
        made = entry if entry and entry.submission is not None else None
        is_missing = publication.status == NEW and (not made or made.is_blank)
        if is_missing and text(publication.record.title) and not offer.handed_over_in:
            offer.packed_in = zip_for(offer, batch)
            zips[offer.packed_in].append(publication)
        # A draft that is deleted is made again.
        if (held := publication.held) and held.state != "workspace":
            offer.item, offer.repository = held.source_id, repository.url
        additions = [] if publication.status == REJECTED else additions_of(publication, repository)
        folder = offer.packed_in and folder_of(publication)
        lines.append(Line(publication, made, offer.packed_in, folder, list(additions)))
    if edited := edited_sheet(out):
        _keep(edited)
    with _output(out).writing(replacing=_is_of_the_package) as aside:
        write_workbook(lines, repository, extras, aside / REVIEW_SHEET)
        for name, packed in zips.items():
            (aside / name).parent.mkdir(exist_ok=True)
            write_archive(packed, repository, pdfs, aside / name)
        write_additions((each for line in lines for each in line.additions), aside)
        files = [out / path.relative_to(aside) for path in sorted(aside.rglob("*.*"))]
    offers.save(ledger)
    return files


def hand_over(ledger: Path, out: Path, zips: Sequence[str]) -> list[tuple[Path, int]]:
    """Sets these zips aside, or else all of them. Returns each with the number of its works."""
    offers = load_offers(ledger)
    waiting = sorted({offer.packed_in for offer in offers.works if offer.packed_in})
    by_name = {Path(name).name: name for name in waiting}
    if unknown := [name for name in zips if Path(name).name not in by_name]:
        raise InputError(
            unknown[0], f"is no zip that waits; those are: {', '.join(waiting) or 'none'}"
        )
    done = []
    for name in dict.fromkeys(by_name[Path(each).name] for each in zips) or waiting:
        target = _free(out / _HANDED_OVER, f"new-items-{months.today()}-{{}}.zip")
        own = [offer for offer in offers.works if offer.packed_in == name]
        is_there = (out / name).exists()  # or it has been moved by hand
        if is_there:
            target.parent.mkdir(exist_ok=True)
            (out / name).rename(target)
        for offer in own:
            offer.packed_in = None
            offer.handed_over_in = (
                f"{_HANDED_OVER}/{target.name}" if is_there else f"a zip of {months.today()}"
            )
        offers.save(ledger)
        done.append((target if is_there else out / name, len(own)))
    return done


def edited_sheet(out: Path) -> Path | None:
    """The review spreadsheet, if somebody has saved it since we wrote it."""
    sheet = out / REVIEW_SHEET
    return sheet if sheet.is_file() and REVIEW_SHEET not in _output(out).own_files() else None


def _keep(sheet: Path) -> None:
    """People also sort, colour and annotate it. That must neither be lost nor stop the schedule."""
    sheet.rename(_free(sheet.parent, "review-edited-{}.xlsx"))


def _free(folder: Path, form: str) -> Path:
    return next(path for number in count(1) if not (path := folder / form.format(number)).exists())


def _output(out: Path) -> Output:
    return Output(out, "oca imports run")


def _is_of_the_package(name: str) -> bool:
    return name == ARCHIVE or name.startswith(("add-", f"{EARLIER}/"))
