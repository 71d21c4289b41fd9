"""`oca dedupe`."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.core.errors import InputError
from oca_assets.core.progress import log
from oca_assets.core.settings import load_settings

if TYPE_CHECKING:
    from oca_assets.schema.import_records import Record

_COLUMNS = ("file", "position", "group_id", "rule", "title", "year", "doi")


def add_dedupe_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a Web of Science, Scopus or RIS export, or a CSV or xlsx table with a title column",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE.csv", help="gets a row for each record"
    )
    parser.add_argument(
        "--review",
        type=Path,
        metavar="DIR",
        help="list the doubtful pairs in this folder, and follow the decisions made there",
    )


def dedupe(arguments: argparse.Namespace) -> None:
    import pyarrow as pa

    from oca_assets.core.database import scratch_database
    from oca_assets.imports.matching import review
    from oca_assets.imports.matching.groups import group_records
    from oca_assets.imports.matching.works import group_ids, joining_rules
    from oca_assets.publishing.files import write_csv
    from oca_assets.publishing.recognise import named_files

    out, folder = arguments.out.expanduser(), arguments.review and arguments.review.expanduser()
    settings = load_settings()
    _check_places(out, folder)
    output = named_files("oca dedupe", {out: _COLUMNS}, arguments.files)
    decisions = review.read_decisions(folder) if folder else {}
    read = list(_read(arguments.files))
    records = [record for _, _, record in read]

    grouping = group_records(records, decisions)
    ids = group_ids([[records[n] for n in group] for group in grouping.groups])
    id_of = {n: name for group, name in zip(grouping.groups, ids, strict=True) for n in group}
    rules = joining_rules(grouping)
    rows = [
        (file, position, id_of[n], rules.get(n), record.title, record.year, record.doi)
        for n, (file, position, record) in enumerate(read)
    ]
    table = pa.table({name: [row[n] for row in rows] for n, name in enumerate(_COLUMNS)})
    with scratch_database(settings) as (db, _), output.writing() as aside:
        db.execute("SET preserve_insertion_order = true")
        write_csv(db, db.store_arrow(table), aside / out.name)

    print(f"Records: {len(records):,}. Works: {len(ids):,}. Duplicates: {len(grouping.joins):,}.")
    if folder:
        review.write_review(
            folder, ((records[a], records[b], why) for a, b, why in grouping.doubts)
        )
    if grouping.doubts:
        hint = f"Decide in {folder / review.QUESTIONS}" if folder else "--review DIR lists them"
        print(f"Doubtful pairs, kept apart: {len(grouping.doubts):,}. {hint}.")


def _check_places(out: Path, folder: Path | None) -> None:
    from oca_assets.imports.matching.review import DECISIONS, QUESTIONS

    if out.suffix.lower() in (".xlsx", ".xls", ".ris", ".parquet"):
        raise InputError(out, "the result is CSV; give it a name that ends in .csv")
    for above in (folder, *folder.parents) if folder else ():
        if above.is_file() or above.resolve() == out.resolve():
            raise InputError(above, "is a file; --review takes a folder")
    if folder and out.resolve() in (folder.resolve() / name for name in (DECISIONS, QUESTIONS)):
        raise InputError(out, "is one of the review's own files; write to another place")


def _read(files: Sequence[str]) -> Iterator[tuple[str, int, "Record"]]:
    """Every record, with its file and position. One that cannot be read is there as a blank."""
    from oca_assets.imports.sources.exports.read import read_export
    from oca_assets.schema.import_records import Record

    for file in dict.fromkeys(files):
        harvest = read_export(Path(file).expanduser())
        for warning in harvest.warnings:
            log.warning("%s", warning)
        records = iter(harvest.records)
        rejects = {reject.position: reject.reason for reject in harvest.rejects}
        for position in range(1, harvest.read + 1):
            if position in rejects:
                log.warning("%s: record %d is not compared: %s", file, position, rejects[position])
                yield file, position, Record("csv", f"{file} {position}")
            else:
                yield file, position, next(records)
