"""The citation graph: its outputs, its links, and the links summed by journal and year.

Keys are numbers, and a link carries what the indicators need of both its ends, so that nothing has
to join billions of links to their outputs.
"""

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table

# A prime, so that ids spread evenly even where they go up in regular steps.
BUCKETS = 1021

# Why a reference makes no link of its own. It counts under the first that applies.
DROP_REASONS = {
    "from_no_output": "the citing work is no output",
    "from_dataset": "the citing output is a dataset",
    "not_a_work_id": "the entry is no id of an OpenAlex work",
    "listed_twice": "the same list has it already",
    "to_no_output": "the cited work is unknown, deleted or no output",
    "to_itself": "it cites a version of its own output",
    "same_link": "another reference joins versions of the same two outputs",
}


def _bucket(of: str) -> Column:
    meaning = f"The remainder of {of} by {BUCKETS}. A filter on it reads only a part of the table."
    return Column("bucket", "SMALLINT", meaning)


def _id_and_number(stem: str, letter: str, what: str) -> tuple[Column, Column]:
    url = f"'https://openalex.org/{letter}' || {stem}_number"
    return (
        Column(f"{stem}_id", c.TEXT, f"The OpenAlex URL of {what}.", computed_as=url),
        Column(f"{stem}_number", c.COUNT, f"The number in that id: 123 for {letter}123."),
    )


_CITING_YEAR = Column("citing_year", c.YEAR, "The year of the output that cites.")
_CITED_YEAR = Column("cited_year", c.YEAR, "The year of the output that is cited.")
_CITABLE = "is countable and in a journal"

CITATION_NODES = Table(
    "citation_nodes",
    "The outputs of all years, each with the little that the citation graph needs of it.",
    (
        *_id_and_number("output", "W", "the output's lead work"),
        c.PUBLICATION_YEAR,
        *_id_and_number("journal", "S", "its journal, if it has one"),
        Column("is_citable", "BOOLEAN", f"Whether it {_CITABLE}."),
        Column("is_dataset", "BOOLEAN", "Whether it is a dataset, whose references make no links."),
        Column("field_number", "INTEGER", "The number in its field's id: 27 for `fields/27`."),
        Column("other_work_numbers", "BIGINT[]", "Its works but the lead; null if it has none."),
        Column("citations_total", c.COUNT, "OpenAlex's `cited_by_count`, over all its works."),
        _bucket("`output_number`"),
        Column(
            "author_numbers",
            "BIGINT[]",
            "The numbers in its authors' ids, or a negative one for an ORCID alone; null without "
            "the observatory.",
        ),
    ),
    key=("output_number",),
    settings=(*c.COUNTABLE, "observatory"),
    is_in_shards=True,
)

CITATION_LINKS = Table(
    "citation_links",
    "One row for each pair of outputs of which a version of one cites a version of the other.",
    (
        *_id_and_number("citing", "W", "the output that cites"),
        *_id_and_number("cited", "W", "the output that is cited"),
        _CITING_YEAR,
        _CITED_YEAR,
        *_id_and_number("citing_journal", "S", "the citing output's journal, if it has one"),
        *_id_and_number("cited_journal", "S", "the cited output's journal, if it has one"),
        Column("citing_is_citable", "BOOLEAN", f"Whether the citing output {_CITABLE}."),
        Column("cited_is_citable", "BOOLEAN", f"Whether the cited output {_CITABLE}."),
        Column(
            "references_count",
            "INTEGER",
            "The references from a version of one to a version of the other that it stands for.",
        ),
        _bucket("`cited_number`"),
        Column(
            "is_author_self_citation",
            "BOOLEAN",
            "Whether the two outputs share an author's id; null without the observatory.",
        ),
    ),
    key=("citing_number", "cited_number"),
    settings=c.COUNTABLE,
    is_in_shards=True,
)

CITATION_ACCOUNTS = Table(
    "citation_accounts",
    "What became of the references of all live works. The rows add up to those that were read.",
    (
        Column(
            "outcome",
            c.TEXT,
            "`link`, or why they were dropped: "
            + "; ".join(f"`{reason}`, {meaning}" for reason, meaning in DROP_REASONS.items())
            + ".",
        ),
        Column("references_count", c.COUNT, "The references with this outcome."),
        Column("references_read", c.COUNT, "All references, the same in every row."),
    ),
    key=("outcome",),
)

JOURNAL_CITATION_FLOWS = Table(
    "journal_citation_flows",
    "The links from one journal's outputs of a year to another's, or to its own, of a year. Links "
    "that lack a journal or a year at either end are left out.",
    (
        Column("citing_journal_id", c.TEXT, "The OpenAlex URL of the journal that cites."),
        Column("cited_journal_id", c.TEXT, "The OpenAlex URL of the journal that is cited."),
        _CITING_YEAR,
        _CITED_YEAR,
        Column("links_count", c.COUNT, "The links, between outputs of any type."),
        Column("links_to_citable_count", c.COUNT, "Those to a citable output."),
        _bucket("the number in `cited_journal_id`"),
    ),
    key=("citing_journal_id", "cited_journal_id", "citing_year", "cited_year"),
)
