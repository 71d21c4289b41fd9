"""The tables of journal indicators."""

from dataclasses import replace
from typing import Literal

from oca_assets.core.settings import LEVELS
from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table

ReferenceKind = Literal["release", "baselines", "input"]
REFERENCE_SET = Column(
    "reference_set",
    c.TEXT,
    "What the cohorts consist of: `release` (a whole OpenAlex release), `baselines` (those of a "
    "baselines file, against which the works that were given are scored) or `input` (only the "
    "works that were given).",
)

_JOURNAL = (
    c.JOURNAL_ID,
    Column("journal_issn", c.TEXT, "The linking ISSN in OpenAlex; the lowest, if works disagree."),
    c.JOURNAL_TITLE,
    c.JOURNAL_COUNTRY,
    c.JOURNAL_PUBLISHER,
    replace(c.JOURNAL_ISSNS, meaning="Every ISSN that an input gives the journal."),
    Column("scielo_collection", c.TEXT, "Its SciELO collections that year, joined by `;`."),
    Column(
        "scielo_active_valid", c.FLAG, "1 if the workbook has it as active and valid that year."
    ),
    Column("is_scielo", c.FLAG, "1 if it is in SciELO, by the workbook or else by its articles."),
    Column("is_journal_oa", c.FLAG, "1 if any of these rows is in an open journal."),
    Column("is_journal_multilingual", c.FLAG, "1 if any of them merges works in two languages."),
)


def _with_windows(name: str, kind: str, meaning: str) -> tuple[Column, Column]:
    return (
        Column(name, kind, f"{meaning}."),
        Column(name + "_window_{w}y", kind, meaning + ", in the {w}-year window."),
    )


_CATEGORY_NAME = Column("category_id", c.TEXT, "The category's name. Two subfields can share one.")
_CATEGORY_ID = Column("category_openalex_id", c.TEXT, "The category's OpenAlex id, as a URL.")
_JOURNAL_SIZES = (
    Column("category_publications_mean", c.REAL, "The mean of the cohort's journals' row counts."),
    Column("category_publications_median", c.REAL, "The median of those counts."),
)

COHORT_BASELINES = Table(
    "cohort_baselines",
    "How many rows of each cohort have each number of citations. Every mean, threshold and weight "
    "that a journal is measured by follows from this table.",
    (
        c.CATEGORY_LEVEL,
        c.PUBLICATION_YEAR,
        _CATEGORY_ID,
        _CATEGORY_NAME,
        Column("span", c.TEXT, "`all_time`, or a window such as `window_2y`."),
        Column("citations", c.COUNT, "A number of citations in that span."),
        Column("publications_count", c.COUNT, "The cohort's rows that have exactly that many."),
        *_JOURNAL_SIZES,
    ),
    key=("category_level", "publication_year", "category_openalex_id", "span", "citations"),
    partitioned_by="level_year",
    inputs=("baselines", "baselines_label"),
    is_on_demand=True,
)

PARTIAL_JOURNALS = Table(
    "partial_journals",
    "The journals that have no figures for a year, because the input has under 90% of the works "
    "that the baselines file counts for them. Empty without a file from a release.",
    (
        c.PUBLICATION_YEAR,
        c.JOURNAL_ID,
        replace(c.JOURNAL_TITLE, meaning="The journal's title, if the input has a row of it."),
        Column("works_count", c.COUNT, "Its works of that year in the input."),
        Column("release_works_count", c.COUNT, "Those in the release that the file is from."),
    ),
    key=("publication_year", "journal_id"),
    partitioned_by="year",
    inputs=COHORT_BASELINES.inputs,
    is_on_demand=True,
)

METRICS = Table(
    "metrics",
    "A journal's indicators in one cohort: the articles of one year in one category. The "
    "workbook's other columns follow.",
    (
        c.CATEGORY_LEVEL,
        _CATEGORY_NAME,
        _CATEGORY_ID,
        c.PUBLICATION_YEAR,
        *_JOURNAL,
        Column("category_publications_count", c.COUNT, "N, the cohort's rows."),
        *_JOURNAL_SIZES,
        *_with_windows("category_citations_total", c.COUNT, "The cohort's citations"),
        *_with_windows("category_citations_mean", c.REAL, "The cohort's citations over N"),
        Column("journal_publications_count", c.COUNT, "n, the journal's rows in the cohort."),
        Column("journal_citations_total", c.COUNT, "Their citations."),
        Column("citations_window_{w}y", c.COUNT, "Their citations in the {w}-year window."),
        Column("citations_window_{w}y_works", c.COUNT, "Those with a citation in that window."),
        Column("citations_{year}", c.COUNT, "Their citations received in {year}."),
        *_with_windows("journal_citations_mean", c.REAL, "Their citations over n"),
        *_with_windows(
            "journal_impact_cohort", c.REAL, "The journal's mean over the cohort's (0 if that is 0)"
        ),
        Column("cohort_impact_min_pubs_required", c.COUNT, "max(12, ⌈α·N⌉, ⌈β·median⌉)."),
        Column("cohort_impact_is_comparable", c.FLAG, "1 if n reaches that minimum."),
        Column(
            "top_{q}pct_{span}_citations_threshold",
            c.COUNT,
            "The fewest citations that put a row in the cohort's top {q}%.",
        ),
        Column(
            "top_{q}pct_{span}_publications_count", c.COUNT, "The journal's rows that reach it."
        ),
        Column("top_{q}pct_{span}_publications_share_pct", c.REAL, "100 · those rows / n."),
        Column(
            "top_{q}pct_{span}_fractional_share_pct",
            c.REAL,
            "100 · the mean top-{q}% weight of the journal's rows, which shares out ties.",
        ),
        c.WINDOW_IS_COMPLETE,
        c.RELEASE_DATE,
        REFERENCE_SET,
    ),
    key=("category_level", "publication_year", "category_openalex_id", "journal_id"),
    partitioned_by="level_year",
    takes_workbook_columns=True,
    settings=(
        "entities",
        "min_publications",
        "min_median_ratio",
        *(f"min_share_{level}" for level in LEVELS),
    ),
)


def _bounds(name: str) -> tuple[Column, ...]:
    return tuple(
        Column(f"{name}_{side}", c.REAL, f"The {side} end of its 95% stability interval.")
        for side in ("lower", "upper")
    )


JOURNAL_SCORES = Table(
    "journal_scores",
    "A journal's field-normalised scores in one year, across all its categories at one level, "
    "with stability intervals.",
    (
        c.CATEGORY_LEVEL,
        c.PUBLICATION_YEAR,
        *_JOURNAL,
        Column(
            "journal_publications_count", c.COUNT, "Its rows that have a category at this level."
        ),
        Column("is_comparable", c.FLAG, "1 if it has at least 12 such rows."),
        Column("mncs_{span}", c.REAL, "The mean of its rows' citations over their cohort's mean."),
        *_bounds("mncs_{span}"),
        Column("pp_top_{q}pct_{span}", c.REAL, "The share of its rows in the top {q}%, 0 to 100."),
        *_bounds("pp_top_10pct_{span}"),
        c.WINDOW_IS_COMPLETE,
        c.RELEASE_DATE,
        REFERENCE_SET,
    ),
    key=("category_level", "publication_year", "journal_id"),
    partitioned_by="level_year",
    settings=("entities", "min_publications"),
)
