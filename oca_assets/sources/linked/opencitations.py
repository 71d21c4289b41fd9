"""OpenCitations: the Index's citations, and Meta, which gives the DOI of each OMID."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, SourceFile
from oca_assets.core.progress import Progress
from oca_assets.sources.accounting import MAX_REJECTS
from oca_assets.sources.lines import csv_header, line_blocks, numbered
from oca_assets.sources.linked.archives import Contents
from oca_assets.storage.loaded import Loaded

CSV_FILES = Contents((".csv",), lambda head: b"cited" in head[:200] or b"omid:br/" in head)

# Each line comes with the places of its file's columns, from 1, or 0 for one that the file lacks.
_COLUMNS = ("citing", "cited", "id", "omid")
CSV_LINES = pa.schema(
    [
        ("position", pa.int64()),
        ("line", pa.binary()),
        *((f"{name}_column", pa.int16()) for name in _COLUMNS),
    ]
)
_NEEDS_META = (
    "cited is an OMID with no DOI. Put OpenCitations Meta's CSV dump, of the same date or later, "
    "in one folder with the Index, and give that folder"
)
_MEMBERS_TRIED = 10


@dataclass(frozen=True)
class _CsvFile:
    columns: tuple[int, ...]
    first_block: bytes
    blocks: Iterator[bytes]

    @property
    def is_meta(self) -> bool:
        return not self.columns[0]


def _open_csv(source: str, stream: io.BufferedReader) -> Iterator[_CsvFile]:
    blocks = line_blocks(source, stream)
    if not (first := next(blocks, b"")):
        return
    header, blocks = csv_header(chain([first], blocks))
    if {"citing", "cited"} <= set(header):
        wanted = ("citing", "cited")
    elif "id" in header and (b"omid:" in first or b"\n" not in first.strip()):
        wanted = ("id", "omid")
    else:
        raise InputError(
            source,
            "has no comma-separated header with citing and cited, nor Meta's id column of OMIDs",
        )
    columns = (
        header.index(name) + 1 if name in wanted and name in header else 0 for name in _COLUMNS
    )
    yield _CsvFile(tuple(columns), first, blocks)


def csv_lines(file: SourceFile, progress: Progress | None) -> Iterator[pa.RecordBatch]:
    """Batches of `CSV_LINES`. An archive's lines are numbered through all of its files."""
    lines_before = 0

    def read(source: str, stream: io.BufferedReader) -> Iterator[pa.RecordBatch]:
        nonlocal lines_before
        for csv in _open_csv(source, stream):
            for batch in numbered(csv.blocks, first=lines_before + 1):
                columns = [pa.repeat(pa.scalar(at, pa.int16()), len(batch)) for at in csv.columns]
                yield pa.record_batch([*batch.columns, *columns], schema=CSV_LINES)
                lines_before = batch["position"][-1].as_py() if len(batch) else lines_before

    return CSV_FILES.unpacked(file, progress, read)


def refuse_index_without_meta(location: Location, files: Sequence[SourceFile]) -> None:
    """From the start of each file, so that nobody waits hours to hear it."""
    for file in files:
        for csv in islice(CSV_FILES.unpacked(file, None, _open_csv), _MEMBERS_TRIED):
            if csv.is_meta or b"10." in csv.first_block or b"omid:" not in csv.first_block:
                return
    raise InputError(location, _NEEDS_META)


def count_citations(db: Database, location: Location, records: Relation) -> Loaded:
    """`records` are those of opencitations.sql, from all the files."""
    usable = records.filter("rejection IS NULL")
    works = _works(db, usable)
    by_work = db.store(db.query("sources/linked/opencitations_counts.sql", records=usable, **works))
    by_doi = db.store(
        db.sql(
            "SELECT doi, citing_works AS records_count,"
            " min(doi) OVER (PARTITION BY work) AS first_doi"
            " FROM {{ by_work }} JOIN {{ dois }} USING (work) WHERE citing_works > 0",
            by_work=by_work,
            dois=works["dois"],
        )
    )
    citations, of_itself, repeats, without_doi, unknown = db.query(
        "sources/linked/opencitations_accounts.sql", records=usable, by_work=by_work, **works
    ).fetchall()[0]
    kept, again = db.row(
        "SELECT coalesce(sum(records_count), 0),"
        " coalesce(sum(records_count) FILTER (doi <> first_doi), 0) FROM {{ by_doi }}",
        by_doi=by_doi,
    )
    if not citations:
        raise InputError(location, "holds no citations; add the Index's files to Meta's")
    if unknown * 2 > citations and (unknown > MAX_REJECTS or not kept):
        raise InputError(location, f"in {unknown:,} of {citations:,} citations, {_NEEDS_META}")
    filtered = {
        "a work in Meta": db.count(usable) - citations,
        "older copy": repeats,
        "cites itself": of_itself,
        "the cited work has no DOI": without_doi - unknown,
        "the cited OMID is not in Meta": unknown,
    }
    return Loaded(
        by_doi,
        # A citation of a work with several DOIs stands under each of them.
        read=db.count(records) + again,
        filtered={reason: count for reason, count in filtered.items() if count},
        warnings=[f"{unknown:,} citations are not counted: {_NEEDS_META}"] if unknown else [],
    )


def _works(db: Database, records: Relation) -> dict[str, Relation]:
    """The work of each DOI, and that of each OMID that shares a DOI with a lower one."""
    pairs = db.store(db.query("sources/linked/opencitations_ids.sql", records=records))
    aliases = _aliases(db, pairs)
    dois = db.sql(
        """
        SELECT doi, coalesce(min(coalesce(work, omid)), -1 - (hash(doi) >> 1)::BIGINT) AS work
        FROM {{ pairs }} LEFT JOIN {{ aliases }} USING (omid) GROUP BY doi
        """,
        pairs=pairs,
        aliases=aliases,
    )
    return {"aliases": aliases, "dois": db.store(dois)}


def _aliases(db: Database, pairs: Relation) -> Relation:
    """Meta has some works twice. OMIDs that shared DOIs connect are one work, under the lowest."""
    links = db.store(
        db.sql(
            """
            SELECT omid AS one, lowest AS other
            FROM {{ pairs }} JOIN (
                SELECT doi, min(omid) AS lowest FROM {{ pairs }} GROUP BY doi HAVING count(omid) > 1
            ) USING (doi)
            WHERE omid > lowest
            """,
            pairs=pairs,
        )
    )
    aliases = db.empty({"omid": "BIGINT", "work": "BIGINT"})
    previous = None
    while (state := aliases.aggregate("count(*), sum(work)").fetchall()) != previous:
        step = db.query("sources/linked/opencitations_aliases.sql", links=links, aliases=aliases)
        aliases, previous = db.store(step), state
    return aliases
