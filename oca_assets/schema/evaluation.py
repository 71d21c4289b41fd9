"""The rows of `oca evaluate`. They are computed on demand, and are no table of the home."""

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.indicators import REFERENCE_SET
from oca_assets.schema.profiles import MEASURES, PROFILE


def _with_bounds(name: str, meaning: str) -> tuple[Column, ...]:
    return (
        Column(name, c.REAL, meaning),
        Column(f"{name}_lower", c.REAL, f"The lower end of the 95% stability interval of {name}."),
        Column(f"{name}_upper", c.REAL, "Its upper end."),
    )


EVALUATION = Table(
    "evaluation",
    "A journal's scores over several years, and its rank in each of its categories.",
    (
        c.JOURNAL_ID,
        c.JOURNAL_TITLE,
        Column("journal_issn", c.TEXT, "The linking ISSN in OpenAlex."),
        Column("category_id", c.TEXT, "The category's name. Two subfields can share one."),
        Column("category_openalex_id", c.TEXT, "The category's OpenAlex id; null for a list's."),
        Column(
            "journal_publications_count",
            c.COUNT,
            "The journal's articles of the period, in all categories. Its scores rest on these.",
        ),
        *_with_bounds("mncs", "The mean of their citations over their own cohort's mean."),
        *_with_bounds("pp_top_10pct", "The share of them in their cohort's top 10%, 0 to 100."),
        Column("rank", c.COUNT, "R: one more than the category's journals with a higher mncs."),
        Column("ranked_journals_count", c.COUNT, "N: the journals ranked there, listed or not."),
        Column(
            "quartile", "INTEGER", "4R/N, rounded up; 1 is the top quarter. Null if N is under 4."
        ),
        Column("quartile_best", "INTEGER", "The quartile that mncs_upper would get."),
        Column("quartile_worst", "INTEGER", "The quartile that mncs_lower would get."),
        Column("is_comparable", c.FLAG, "1 if it has enough articles to be ranked; by default 12."),
        Column(
            "unranked_reason",
            c.TEXT,
            "Why it has no rank: `too_few_publications`, `no_score` (an article's cohort is not "
            "in the baselines file), `no_category` (the list gives it none) or `baselines` (the "
            "other journals are not in the data).",
        ),
        Column("is_main_category", c.FLAG, "1 for its largest category, or its first in a list."),
        Column(
            "publications_in_category_count", c.COUNT, "Its articles in this category of OpenAlex."
        ),
        Column("publications_in_category_pct", c.REAL, "Their share of its articles, 0 to 100."),
        Column("publication_years_count", c.COUNT, "The period's years in which it has articles."),
        Column("scielo_articles_count", c.COUNT, "Its SciELO articles of the period."),
        Column("scielo_found_count", c.COUNT, "Those that OpenAlex has, counted or not."),
        Column("scielo_matched_count", c.COUNT, "Those that are counted."),
        Column(
            "coverage_pct", c.REAL, "The share of its SciELO articles that OpenAlex has, 0 to 100."
        ),
        c.JOURNAL_PUBLISHER,
        c.JOURNAL_COUNTRY,
        Column("scielo_collection", c.TEXT, "Its latest SciELO collections, joined by `;`."),
        Column("is_scielo", c.FLAG, "1 if it is in SciELO in any year of the period."),
        Column("first_year", c.YEAR, "The period's first year of publication."),
        Column("last_year", c.YEAR, "Its last."),
        c.CATEGORY_LEVEL,
        Column("span", c.TEXT, "The citations counted: `all_time`, or a window like `window_2y`."),
        Column("is_provisional", c.FLAG, "1 if a year is too recent, or its window incomplete."),
        c.RELEASE_DATE,
        REFERENCE_SET,
        Column(
            "retracted_count",
            c.COUNT,
            "Its retracted articles of the period. By default the scores leave them out.",
        ),
        c.RESULTS_ID,
    ),
    key=("journal_id", "category_openalex_id"),
)

# What else is known of the journal. The workbook's own columns follow these.
ABOUT_THE_JOURNAL = (
    Column("journal_issns", c.TEXTS, "Every ISSN that an input gives the journal."),
    Column("first_article_year", c.YEAR, "The year of its first work or article in the data."),
    Column("last_article_year", c.YEAR, "The year of its last."),
    Column(
        "years_without_articles",
        "INTEGER[]",
        "The period's years in which it has no articles, in OpenAlex or in SciELO.",
    ),
    Column(
        "uncounted_years",
        "INTEGER[]",
        "The years in which it has SciELO articles, but none that counts there.",
    ),
    Column(
        "scielo_active_valid",
        c.FLAG,
        "1 if the workbook has it as active and valid in any year of the period.",
    ),
)
CHANGES = {f"{name}_change": name for name in MEASURES}

# Where the home has the citation graph, these follow. The first are those of the last year.
CITATION_INDICATORS = tuple(
    Column(name, c.COUNT if name == "h5_index" else c.REAL, meaning)
    for name, meaning in {
        "impact_2y": "Citations in the last year to its articles of the 2 years "
        "before, over their number.",
        "impact_2y_without_self": "The same without the journal's citations of itself.",
        "self_citation_pct": "Their share of the citations in impact_2y, 0 to 100.",
        "impact_5y": "As impact_2y, for the 5 years before.",
        "citations_per_item_4y": "Citations among the articles of the 4 years up to "
        "the last, over the journal's number of them.",
        "h5_index": "The largest h such that h of its articles of the 5 years up to "
        "the last had h citations each by then.",
        "source_normalised_impact": "Citations in the last year per article of the 3 "
        "years before. A citation weighs less where reference lists are long.",
        "network_share_pct": "Its share of the last year's citations between journals, weighted "
        "by the citing journal's standing. All journals sum to 100.",
        "network_influence": "That share over its share of the articles. The mean is 1.",
    }.items()
)
GRAPH_SCORES = (
    Column(
        "mncs_distinct",
        c.REAL,
        "The period's all-time MNCS if a paper that cites two versions of an article counts once.",
    ),
    Column("mncs_without_self", c.REAL, "The same without any journal's citations of itself."),
)
PERIOD_SELF_CITATION = Column(
    "period_self_citation_pct",
    c.REAL,
    "Of all citations to its articles of the period, the share from the journal itself, 0 to 100.",
)

COLUMNS = (
    *EVALUATION.columns,
    *CITATION_INDICATORS,
    *GRAPH_SCORES,
    PERIOD_SELF_CITATION,
    *ABOUT_THE_JOURNAL,
    *PROFILE,
)
# Those in which the rows of one journal differ.
BY_CATEGORY = (
    *("rank", "ranked_journals_count", "quartile", "quartile_best", "quartile_worst"),
    *("is_main_category", "publications_in_category_count", "publications_in_category_pct"),
)
