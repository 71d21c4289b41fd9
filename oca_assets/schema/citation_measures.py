"""What the citation graph says of each journal."""

from dataclasses import replace

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.indicators import REFERENCE_SET

_CITING_YEAR = Column("citing_year", c.YEAR, "Y, the year that the figures are for.")
_OPENALEX_TITLE = replace(c.JOURNAL_TITLE, meaning="The journal's title in OpenAlex.")
_YEAR_IS_COMPLETE = Column(
    "citing_year_is_complete",
    c.FLAG,
    "1 if Y ended before the release's year; null where the release is unknown.",
)

JOURNAL_INDICATORS = Table(
    "journal_indicators",
    "A journal's citation indicators in each year Y up to the release's, if it has a citable "
    "output (a countable one) in Y−5 to Y. A ratio with nothing to divide by is null.",
    (
        c.JOURNAL_ID,
        _OPENALEX_TITLE,
        _CITING_YEAR,
        Column("citable_outputs_2y", c.COUNT, "Its citable outputs of Y−2 and Y−1."),
        Column("links_2y", c.COUNT, "The links to those from outputs of Y."),
        Column("self_links_2y", c.COUNT, "Those of them that come from the journal itself."),
        Column("impact_2y", c.REAL, "`links_2y` / `citable_outputs_2y`."),
        Column("impact_2y_without_self", c.REAL, "The same without `self_links_2y`."),
        Column("self_citation_pct", c.REAL, "100 · `self_links_2y` / `links_2y`."),
        Column("citable_outputs_5y", c.COUNT, "Its citable outputs of Y−5 to Y−1."),
        Column("links_5y", c.COUNT, "The links to those from outputs of Y."),
        Column("impact_5y", c.REAL, "`links_5y` / `citable_outputs_5y`."),
        Column("citable_outputs_4y", c.COUNT, "Its citable outputs of Y−3 to Y."),
        Column("links_4y", c.COUNT, "The links to those from citable outputs of the same years."),
        Column("citations_per_item_4y", c.REAL, "`links_4y` / `citable_outputs_4y`."),
        Column(
            "h5_index",
            c.COUNT,
            "The largest h such that h of its citable outputs of Y−4 to Y each have h links from "
            "outputs up to Y.",
        ),
        Column("citable_outputs_3y", c.COUNT, "Its citable outputs of Y−3 to Y−1."),
        Column(
            "source_normalised_impact",
            c.REAL,
            "The links to those from citable outputs of Y, per output. A link weighs less the more "
            "recent references the citing output and its journal have. Null in a year when no "
            "journal qualifies to cite.",
        ),
        Column(
            "network_share_pct",
            c.REAL,
            "Its share of the links between journals, to outputs of Y−5 to Y−1, each weighted by "
            "the citing journal's standing. A year's journals sum to 100.",
        ),
        Column(
            "network_influence",
            c.REAL,
            "That share over its share of the citable outputs of those years. The mean output "
            "has 1.",
        ),
        _YEAR_IS_COMPLETE,
        c.RELEASE_DATE,
    ),
    key=("journal_id", "citing_year"),
)

JOURNAL_GRAPH_SCORES = Table(
    "journal_graph_scores",
    "The all-time MNCS of each row of `journal_scores`, with the citation graph's links in place "
    "of OpenAlex's counts.",
    (
        c.CATEGORY_LEVEL,
        c.PUBLICATION_YEAR,
        c.JOURNAL_ID,
        c.JOURNAL_TITLE,
        Column(
            "journal_publications_count", c.COUNT, "Its rows that have a category at this level."
        ),
        Column("is_comparable", c.FLAG, "1 if it has at least 12 such rows."),
        Column(
            "references_count",
            c.COUNT,
            "The references to them from other outputs but datasets, before versions are merged.",
        ),
        Column("links_count", c.COUNT, "The links that those references make."),
        Column("self_links_count", c.COUNT, "Those of them that come from the journal itself."),
        Column("mncs_distinct", c.REAL, "The mean of its rows' links over their cohort's mean."),
        Column(
            "mncs_without_self",
            c.REAL,
            "The same, once every row of the cohort has lost the links from its own journal.",
        ),
        Column(
            "repeated_citations_pct",
            c.REAL,
            "The share of those references that merging versions removed, 0 to 100.",
        ),
        c.RELEASE_DATE,
        replace(
            REFERENCE_SET,
            meaning="What the cohorts consist of: `release` or `input`. A baselines file has no "
            "links, so it is never used here.",
        ),
        Column(
            "author_self_links_count",
            c.COUNT,
            "The links that are author self-citations; null without the observatory.",
        ),
        Column(
            "mncs_without_author_self",
            c.REAL,
            "As `mncs_distinct`, once every row of the cohort has lost those; null likewise.",
        ),
    ),
    key=("category_level", "publication_year", "journal_id"),
    partitioned_by="level_year",
)

CITATION_PATTERNS = Table(
    "citation_patterns",
    "Journals that cite another's recent outputs unusually often. These are patterns to look at, "
    "and many have ordinary causes. The table stays in the home: no report or export has it.",
    (
        _CITING_YEAR,
        Column(
            "pattern",
            c.TEXT,
            "`pair`: the two shares are at least 15% and 80%. `group`: the links are more than "
            "expected, within a group of journals that exchange many such.",
        ),
        Column("donor_journal_id", c.TEXT, "The citing journal's OpenAlex id, as a URL."),
        Column("donor_journal_title", c.TEXT, "Its title in OpenAlex."),
        Column("recipient_journal_id", c.TEXT, "The cited journal's OpenAlex id, as a URL."),
        Column("recipient_journal_title", c.TEXT, "Its title in OpenAlex."),
        Column(
            "links_2y",
            c.COUNT,
            "The links from the donor's outputs of Y to the recipient's citable outputs of Y−2 "
            "and Y−1.",
        ),
        Column(
            "impact_share_pct", c.REAL, "Their share of the links in the recipient's `impact_2y`."
        ),
        Column(
            "recent_share_pct",
            c.REAL,
            "Their share of the donor's links in Y to the recipient's citable outputs of any age.",
        ),
        Column("group_number", c.COUNT, "The group, numbered from 1 in each year; null in a pair."),
        Column("group_links_2y", c.COUNT, "All such links between the group's journals."),
        Column(
            "expected_links_2y",
            c.REAL,
            "In a group, the links that the two journals' totals and main fields lead to expect.",
        ),
        Column(
            "donor_score",
            c.REAL,
            "The donor's unexpected links to the group, over all the recent links that it gives.",
        ),
        Column(
            "recipient_score",
            c.REAL,
            "The recipient's unexpected links from the group, over all that it gets from journals.",
        ),
        _YEAR_IS_COMPLETE,
        c.RELEASE_DATE,
    ),
    key=("citing_year", "pattern", "donor_journal_id", "recipient_journal_id"),
    settings=("pattern_min_links",),
)

# `citation_patterns` is not among them: it names journals, and is no finding about them.
PUBLISHED_MEASURES = (JOURNAL_INDICATORS, JOURNAL_GRAPH_SCORES)
