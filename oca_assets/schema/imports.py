"""The tables of imports. They are in a home of their own, `imports/` in the indicators' home."""

from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_origin

from oca_assets.core.sql import identifier
from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.import_records import (
    Affiliation,
    Person,
    Publication,
    Record,
    Work,
)


def _sql_type(kind: Any) -> str:
    if isinstance(kind, type) and is_dataclass(kind):
        parts = (f"{identifier(each.name)} {_sql_type(each.type)}" for each in fields(kind))
        return f"STRUCT({', '.join(parts)})"
    if arguments := get_args(kind):  # `X | None`, or a tuple of X
        return _sql_type(arguments[0]) + ("[]" if get_origin(kind) is tuple else "")
    return {str: c.TEXT, int: "INTEGER", bool: "BOOLEAN"}[kind]


def _columns(shape: Any, **meanings: str) -> tuple[Column, ...]:
    """One for each field of a dataclass, but for its `record`, whose fields are columns too."""
    return tuple(
        Column(each.name, _sql_type(each.type), meanings[each.name])
        for each in fields(shape)
        if each.name != "record"
    )


RECORD_KEY = Column("record_key", c.TEXT, "The source and its id, such as `scopus:2-s2.0-123`.")
WORK_KEY = Column("record_key", c.TEXT, "The key of the work's preferred record.")
ORCID = "The ORCID, without a prefix."
AUTHOR_IDS = "Other identifiers, such as `scopus:7004212771`."
HELD = "The repository's item, if it has this work already."
RECORD = _columns(
    Record,
    source="Where the record is from, such as `wos` or `repository`.",
    source_id="Its id there.",
    title="The title, without markup.",
    doi=c.BARE_DOI.meaning,
    ids="Other identifiers of the work, such as `pmid:123`.",
    type="The type, in the source's words.",
    year="The year of publication.",
    date="The date of publication, as far as it is known: 2026, 2026-03 or 2026-03-14.",
    authors="The authors in order, each with any ORCID and affiliations.",
    affiliations="The affiliations that are tied to no author.",
    journal="The journal, or the book or proceedings that the work is in.",
    issns="The journal's ISSNs.",
    isbns="The book's ISBNs.",
    volume="The volume.",
    issue="The issue.",
    pages="The pages, such as 12-19.",
    article_number="The article's number.",
    publisher="The publisher.",
    language=c.LANGUAGE.meaning,
    abstract="The abstract.",
    keywords="The keywords.",
    url="The record's page.",
    state="Of a repository's item: `archived`, `workflow`, `workspace` or `withdrawn`.",
    filled="Of a repository's item: the metadata fields that have a value.",
    authors_cut="Whether the source may have left some of the authors out.",
    other_titles="The title in other languages.",
    funders="The funders, as printed, with any grant numbers.",
    orcids="The ORCIDs that the source gives, but that fit no single author.",
    open_access="`open` or `closed`, where the source says which.",
    is_retracted="Whether the source says that the work was retracted or withdrawn.",
    file="The file that Zenodo holds for the record, with its licence.",
    is_from_copy="Whether its export file is gone, so that it was read from the kept copy.",
)
_KEY = (RECORD_KEY.name,)

HARVESTED_RECORDS = Table(
    "harvested_records",
    "What the databases' APIs return for the institution in a month.",
    (RECORD_KEY, Column("month", c.TEXT, "The month that was asked for, as 2026-03."), *RECORD),
    key=("month", *_KEY),
    partitioned_by="month",
    source="apis",
)
EXPORTED_RECORDS = Table(
    "exported_records",
    "The records of the export files, whatever their dates.",
    (RECORD_KEY, *RECORD),
    _KEY,
    source="files",
)
REPOSITORY_RECORDS = Table(
    "repository_records",
    "What the repository holds, with its drafts and its items in review.",
    (RECORD_KEY, *RECORD),
    _KEY,
    source="repository",
)
STAFF = Table(
    "staff",
    "The institution's people: those of the staff file, or else the repository's Person items.",
    _columns(
        Person,
        person_id="The staff file's id, or else the ORCID, the row or the item's UUID.",
        family="The family name.",
        given="The given names.",
        orcid=ORCID,
        ids=AUTHOR_IDS,
        units="The units that the person belongs to.",
        uuid="The UUID of the repository's Person item.",
        item_lacks_orcid="Whether that item has no ORCID.",
        other_names="Former names, and the whole name where the file does not part it.",
        posts="The years of employment, each with its units, where the file gives any.",
    ),
    key=("person_id",),
    source="staff",
)
RECORD_GROUPS = Table(
    "record_groups",
    "A row for each distinct work of all months and files: the preferred source's record, with its"
    " blanks filled from the others.",
    (
        WORK_KEY,
        Column("group_id", c.TEXT, "The group's id, as `oca dedupe` gives it."),
        *RECORD,
        *_columns(
            Work,
            members="Its records as they were read, the preferred one first.",
            held=HELD,
            held_rule="The rule that found that item.",
            doubt="Why the work waits for a decision on a doubtful pair.",
        ),
        Column(
            "joins",
            'STRUCT("key" VARCHAR, other_key VARCHAR, "rule" VARCHAR)[]',
            "The pairs of records that were joined, each with its rule.",
        ),
    ),
    _KEY,
)
PUBLICATIONS = Table(
    "publications",
    "Each work with what is to become of it, its local authors, its open access and its file.",
    (
        WORK_KEY,
        *RECORD,
        *_columns(
            Publication,
            keys="The keys of all its records.",
            status="`new`, `duplicate`, `doubtful`, `no local author`, `no collection`, `too old`,"
            " `retracted`, `rejected`, `handed over` or `refused`.",
            reason="Why it has that status.",
            authorships="Its authors, as `publication_authors` lists them.",
            repository_type="The repository's name for its type.",
            collection="The collection that it goes to.",
            access="For a new work, Unpaywall's `status`, `licence` and `version`, and the `pdf`"
            " or a `note` on why there is none.",
            held=HELD,
            is_ours="Whether it is the institution's. It is null while that rests on a name alone.",
            coar_type="The code of its COAR resource type, such as `c_6501`.",
        ),
    ),
    _KEY,
)
PUBLICATION_AUTHORS = Table(
    "publication_authors",
    "The authors of each work, with their affiliations and the members of staff that they are.",
    (
        WORK_KEY,
        Column("position", "INTEGER", "The author's place in the list, from 1."),
        Column("name", c.TEXT, "The fullest form of the name among the work's records."),
        Column("orcid", c.TEXT, ORCID),
        Column("ids", c.TEXTS, AUTHOR_IDS),
        Column("affiliations", f"{_sql_type(Affiliation)}[]", "From all of the work's records."),
        Column("is_local", "BOOLEAN", "Whether the author is the institution's."),
        Column("person_id", c.TEXT, "The author's row in `staff`."),
        Column("units", c.TEXTS, "That person's units."),
        Column(
            "matched_by",
            c.TEXT,
            "`orcid`, `scopus`, `researcherid`, `openalex`, `name` or `decision`.",
        ),
        Column("note", c.TEXT, "Why an author who may be local is matched to nobody."),
        Column(
            "candidates", c.TEXTS, "The ids of the members of staff that such an author may be."
        ),
    ),
    key=(*_KEY, "position"),
)

REPOSITORY_COVERAGE = Table(
    "repository_coverage",
    "Of the institution's works that the sources know, how many the repository has and how many are"
    " open, by year and unit.",
    (
        Column("year", c.TEXT, "The year of publication, `unknown`, or `all`."),
        Column(
            "unit",
            c.TEXT,
            "A unit of the staff file, `(no unit)`, or `(all)`. A work counts in each of its own.",
        ),
        Column("works", "INTEGER", "The institution's works, of any type."),
        Column("in_repository", "INTEGER", "Those that are public in the repository."),
        Column("in_repository_pct", "DOUBLE", "Their share of `works`."),
        Column("on_the_way", "INTEGER", "Those that are drafts, in review, or handed over."),
        Column("open", "INTEGER", "Those that are open, by Unpaywall or else by the sources."),
        Column("closed", "INTEGER", "Those that are not."),
        Column("access_unknown", "INTEGER", "Those of which nobody says either."),
        Column("open_pct", "DOUBLE", "The share of `open` among `open` and `closed`."),
        Column("maybe_ours", "INTEGER", "Works that only a name ties to it. They are not counted."),
    ),
    key=("year", "unit"),
)
IMPORT_TABLES = (
    HARVESTED_RECORDS,
    EXPORTED_RECORDS,
    REPOSITORY_RECORDS,
    STAFF,
    RECORD_GROUPS,
    PUBLICATIONS,
    PUBLICATION_AUTHORS,
    REPOSITORY_COVERAGE,
)
IMPORT_TABLES_BY_NAME = {table.name: table for table in IMPORT_TABLES}
