"""`oca dedupe`."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from oca_assets.core.errors import InputError
from oca_assets.core.progress import log
from oca_assets.core.settings import load_settings
from oca_assets.core.text import short

if TYPE_CHECKING:
    from oca_assets.imports.matching.groups import Grouping
    from oca_assets.schema.import_records import Record

_COLUMNS = ("file", "position", "group_id", "rule", "title", "year", "doi")


class _Read(NamedTuple):
    file: str
    position: int
    record: "Record"
    is_unreadable: bool


def add_dedupe_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a Web of Science, Scopus, RIS, PubMed or BibTeX export, or a table of titles",
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="a .csv gets a row for each record, and a .ris one merged record for each work",
    )
    parser.add_argument(
        "--review",
        type=Path,
        metavar="DIR",
        help="list the doubtful pairs in this folder, and follow the decisions made there",
    )


def dedupe(arguments: argparse.Namespace) -> None:
    from oca_assets.imports.matching import review
    from oca_assets.imports.matching.groups import group_records
    from oca_assets.imports.sources.exports.write import write_ris
    from oca_assets.publishing.recognise import named_files

    out, folder = arguments.out.expanduser(), arguments.review and arguments.review.expanduser()
    _check_places(out, folder)
    output = named_files("oca dedupe", {out: _COLUMNS}, arguments.files)
    pairs = review.Pairs.inside(folder) if folder else None
    decisions = pairs.decisions() if pairs else {}
    read = list(_read(arguments.files))
    records = [each.record for each in read]
    grouping = group_records(records, decisions)
    with output.writing() as aside:
        if out.suffix.lower() == ".ris":
            write_ris(_merged(read, grouping), aside / out.name)
        else:
            _write_groups(read, grouping, aside / out.name)
    print(_counts(read, grouping))
    works = len(grouping.groups)
    print(f"Records: {len(records):,}. Works: {works:,}. Duplicates: {len(grouping.joins):,}.")
    if pairs:
        pairs.ask((records[a], records[b], why) for a, b, why in grouping.doubts)
    if grouping.doubts:
        hint = f"Decide in {folder / review.QUESTIONS}" if folder else "--review DIR lists them"
        print(f"Doubtful pairs, kept apart: {len(grouping.doubts):,}. {hint}.")


def _write_groups(read: Sequence[_Read], grouping: "Grouping", path: Path) -> None:
    import pyarrow as pa

    from oca_assets.core.database import scratch_database
    from oca_assets.imports.matching.works import group_ids, joining_rules
    from oca_assets.publishing.files import write_csv

    ids = group_ids([[read[n].record for n in group] for group in grouping.groups])
    id_of = {n: name for group, name in zip(grouping.groups, ids, strict=True) for n in group}
    rules = joining_rules(grouping)
    rows = [
        (file, position, id_of[n], rules.get(n), record.title, record.year, record.doi)
        for n, (file, position, record, _) in enumerate(read)
    ]
    table = pa.table({name: [row[n] for row in rows] for n, name in enumerate(_COLUMNS)})
    with scratch_database(load_settings()) as (db, _):
        db.execute("SET preserve_insertion_order = true")
        write_csv(db, db.store_arrow(table), path)


def _merged(read: Sequence[_Read], grouping: "Grouping") -> Iterator["Record"]:
    """One for each work, in the order of the files."""
    from oca_assets.imports.enrich.authors import merged_authors
    from oca_assets.imports.matching.survivor import by_preference, survivor
    from oca_assets.imports.sources.config import Sources
    from oca_assets.schema.import_records import Work

    for group in sorted(grouping.groups, key=min):
        if not read[group[0]].is_unreadable:
            members = by_preference((read[n].record for n in group), Sources().preference)
            work = Work(survivor(members), members)
            yield replace(work.record, authors=tuple(merged_authors(work)))


def _counts(read: Sequence[_Read], grouping: "Grouping") -> str:
    """For a PRISMA diagram. A work is kept from the first file that has it."""
    from tabulate import tabulate

    names = ("records", "unreadable", "duplicates", "kept", "only here")
    counts = {each.file: Counter[str]() for each in read}
    for group in grouping.groups:
        first, *others = (read[n] for n in sorted(group))
        counts[first.file]["unreadable" if first.is_unreadable else "kept"] += 1
        is_only = not first.is_unreadable and all(each.file == first.file for each in others)
        counts[first.file]["only here"] += is_only
        for each in others:
            counts[each.file]["duplicates"] += 1
        for each in (first, *others):
            counts[each.file]["records"] += 1
    rows = [*counts.items(), ("all", sum(counts.values(), Counter[str]()))]
    cells = [(short(file), *(own[name] for name in names)) for file, own in rows]
    return tabulate(cells, ("file", *names), intfmt=",", disable_numparse=[0]) + "\n"


def _check_places(out: Path, folder: Path | None) -> None:
    from oca_assets.imports.matching.review import DECISIONS, QUESTIONS

    if out.suffix.lower() in (".xlsx", ".xls", ".bib", ".nbib", ".parquet"):
        raise InputError(out, "the result is CSV or RIS; give it a name that ends in .csv or .ris")
    for above in (folder, *folder.parents) if folder else ():
        if above.is_file() or above.resolve() == out.resolve():
            raise InputError(above, "is a file; --review takes a folder")
    if folder and out.resolve() in (folder.resolve() / name for name in (DECISIONS, QUESTIONS)):
        raise InputError(out, "is one of the review's own files; write to another place")


def _read(files: Sequence[str]) -> Iterator[_Read]:
    """Every record. One that cannot be read is there as a blank."""
    from oca_assets.imports.matching.citations import SOURCES_WITHOUT_IDS
    from oca_assets.imports.sources.exports.read import read_export
    from oca_assets.schema.import_records import Record

    for file in dict.fromkeys(files):
        harvest = read_export(Path(file).expanduser())
        for warning in harvest.warnings:
            log.warning("%s", short(warning))
        records, seen = iter(harvest.records), Counter[str]()
        rejects = {reject.position: reject.reason for reject in harvest.rejects}
        for position in range(1, harvest.read + 1):
            if position in rejects:
                log.warning("%s: record %d is not compared: %s", file, position, rejects[position])
                yield _Read(file, position, Record("csv", f"{file} {position}"), True)
                continue
            record = next(records)
            seen[record.key] += 1
            # One file lists "Editorial, 2024" once for each. A copy of that file does so too.
            if (
                seen[record.key] > 1
                and record.source in SOURCES_WITHOUT_IDS
                and not (record.authors or record.doi or record.pages)
            ):
                record = replace(record, source_id=f"{record.source_id}-{seen[record.key]}")
            yield _Read(file, position, record, False)
