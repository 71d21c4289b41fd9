"""The tables that hold the inputs."""

from dataclasses import replace

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.work_details import DETAILS

OPENALEX_SCAN = Table(
    "openalex_scan",
    "Every live work of the snapshot, of any type and year: its newest copy, unless OpenAlex "
    "deleted it or merged it away. Read once and cached, a Parquet file for each source file.",
    (
        Column("work_number", c.COUNT, "The number in the work's id: 123 for W123."),
        c.UPDATED_AT,
        Column("type", c.TEXT, "OpenAlex's type; `journal-article` is read as `article`."),
        Column("is_xpac", "BOOLEAN", "Whether the work is in OpenAlex's expansion pack."),
        Column("is_paratext", "BOOLEAN", "Whether it is a cover, a table of contents or the like."),
        Column("is_retracted", "BOOLEAN", "Whether OpenAlex marks the work as retracted."),
        c.PUBLICATION_YEAR,
        c.LANGUAGE,
        Column("title", c.TEXT, "The title, as OpenAlex has it."),
        c.BARE_DOI,
        Column("location_dois", c.TEXTS, "Other DOIs among the work's locations."),
        Column("journals", f"{c.JOURNAL}[]", "The journals among its locations, primary first."),
        *c.CATEGORY,
        c.CITATIONS_TOTAL,
        c.CITATIONS_BY_YEAR,
        Column("details", DETAILS, "Authors, funders, publisher and access; for the observatory."),
        Column(
            "referenced_works",
            "BIGINT[]",
            "The numbers of the works that it cites; for the citation graph.",
        ),
    ),
    key=("work_number",),
    inputs=("openalex",),
    learns=("is_whole_release", "fetched", "release_date", "last_citing_year"),
    source="openalex",
    columns_for={"details": "outputs", "referenced_works": "citation_links"},
)

JOURNAL_IDENTITIES = Table(
    "journal_identities",
    "Each OpenAlex source that a live work names as a journal, or that was merged with one, and "
    "the journal that it counts as.",
    (
        Column("source_id", c.TEXT, "The source's OpenAlex id, as a URL."),
        Column("source_number", c.COUNT, "The number in that id: 123 for S123."),
        Column("journal_id", c.TEXT, "The id that it counts under; null if OpenAlex deleted it."),
        Column(
            "rule", c.TEXT, "Why the two ids differ: `merged`, `issn_l_and_title` or `correction`."
        ),
        Column("journal", c.JOURNAL, "As its latest work describes it, with all its ISSNs."),
        Column("first_year", c.YEAR, "The earliest year of any work that names the journal."),
        Column("last_year", c.YEAR, "The latest."),
    ),
    key=("source_id",),
    inputs=("journal_corrections",),
)

JOURNALS = Table(
    "journals",
    "The journal workbook and other lists of journals, with a row for each file, journal and year. "
    "Their other columns follow in snake case. Empty without any.",
    (
        replace(c.JOURNAL_ID, meaning="The journal's OpenAlex id; null if its ISSNs name it."),
        replace(c.PUBLICATION_YEAR, meaning="The year; null if the row holds for every year."),
        c.JOURNAL_TITLE,
        c.JOURNAL_PUBLISHER,
        c.JOURNAL_COUNTRY,
        c.JOURNAL_ISSNS,
        Column("is_scielo", c.FLAG, "1 if in SciELO; null if the workbook has no such column."),
        Column("scielo_active_valid", c.FLAG, "1 if active and valid that year; null likewise."),
        Column("scielo_collection_acronym", c.TEXT, "Its collections, sorted and joined by `;`."),
        Column("publisher_country", c.TEXT, "Its publisher's country, by SCImago or DOAJ."),
        Column("list_number", "INTEGER", "Which of the files has the row, from 1."),
        Column("listed_as", c.TEXT, "The id or ISSNs that the file names it by, and the year."),
    ),
    key=("list_number", "listed_as"),
    takes_workbook_columns=True,
    inputs=("journals",),
    source="journals",
)

REJECTED_RECORDS = Table(
    "rejected_records",
    "The input records that could not be used, and why.",
    (
        Column("source", c.TEXT, "The input: `openalex`, `scielo`, `journals`, and so on."),
        Column("file", c.TEXT, "The file's name within that input."),
        Column("position", c.COUNT, "The line, row or record in the file, from 1."),
        Column("reason", c.TEXT, "What is wrong with it."),
    ),
    key=("source", "file", "position"),
)
