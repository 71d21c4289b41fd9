"""The tables of SciELO articles, OpenAlex works and the links between them."""

from dataclasses import replace

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table

_RECORDS = Column(
    "records", "STRUCT(pid VARCHAR, collection VARCHAR)[]", "The article's ArticleMeta records."
)
_DOIS = Column("dois", c.TEXTS, "Every DOI of the article's records.")
_TITLE = Column("title", c.TEXT, "The title of the article's first record, without markup.")
_GENERIC_TITLES = Column(
    "generic_titles", c.TEXTS, "Those of its titles that say too little to identify it."
)
_NON_RESEARCH_TYPE = Column(
    "non_research_type",
    c.TEXT,
    "Its type in OpenAlex's vocabulary, where SciELO labels its records as not research. A record "
    "that another replaces has no say.",
)
_ROW_LANGUAGE = replace(c.LANGUAGE, meaning="SciELO's original language, or else OpenAlex's.")
_LANGUAGES = Column("languages", c.TEXTS, "The languages of its full texts and of its works.")
_COUNTRY = Column("scielo_country", c.TEXT, "The code of the journal's country in SciELO.")
_JOINS = Column(
    "joins",
    "STRUCT(record VARCHAR, other_record VARCHAR, strategy VARCHAR)[]",
    "How its records (as `PID:collection`) were joined: `doi`, `pid`, `title` or `correction`.",
)

SCIELO_ARTICLES = Table(
    "scielo_articles",
    "The ArticleMeta records, deduplicated into articles across collections and years. Empty "
    "without a dump.",
    (
        c.ARTICLE_ID,
        replace(c.SCIELO_COLLECTIONS, name="collection"),
        replace(c.SCIELO_PIDS, name="pid_v2"),
        c.SCIELO_YEAR,
        Column("doi", c.TEXT, "The first main DOI of its records, or else any of its DOIs."),
        Column("doi_with_lang", "MAP(VARCHAR, VARCHAR)", "A DOI for each language."),
        Column("titles", c.TEXTS, "Every title of its records, normalised."),
        Column("document_type", c.TEXT, "Such as `research-article` or `correction`."),
        c.JOURNAL_TITLE,
        c.JOURNAL_ISSNS,
        _DOIS,
        Column("main_dois", c.TEXTS, "Those that a record gives as its main DOI."),
        _TITLE,
        c.LANGUAGE,
        Column("is_notice", c.FLAG, "1 for a correction, a retraction or another notice."),
        _RECORDS,
        _JOINS,
        _GENERIC_TITLES,
        _NON_RESEARCH_TYPE,
        replace(_LANGUAGES, meaning="The languages of its full texts, the original included."),
        replace(_COUNTRY, name="journal_country"),
    ),
    key=("article_id",),
    settings=("strategies",),
    inputs=("scielo", "record_corrections"),
    source="scielo",
    records_in_row="len(records)",
)

SCIELO_MERGED = Table(
    "scielo_merged",
    "The SciELO articles of one year, as JSON Lines.",
    SCIELO_ARTICLES.columns,
    key=SCIELO_ARTICLES.key,
    partitioned_by="year",
    format="jsonl",
)

ARTICLE_LINKS = Table(
    "article_links",
    "For each SciELO article, the OpenAlex works that are its versions, and the row they make.",
    (
        c.ARTICLE_ID,
        replace(c.SCIELO_YEAR, name="scielo_year"),
        c.SCIELO_COLLECTIONS,
        c.SCIELO_PIDS,
        _RECORDS,
        _JOINS,
        _TITLE,
        Column("titles", c.TEXTS, "Every title of its records, normalised."),
        _GENERIC_TITLES,
        _NON_RESEARCH_TYPE,
        _DOIS,
        Column("scielo_journal_title", c.TEXT, "The journal's title in SciELO."),
        Column("scielo_issns", c.TEXTS, "The journal's ISSNs in SciELO."),
        _COUNTRY,
        Column("scielo_journal_id", c.TEXT, "The OpenAlex journal with one of those ISSNs."),
        replace(c.REASON, meaning=c.REASON.meaning + " Null if it is matched."),
        Column(
            "works",
            "STRUCT(work_id VARCHAR, linked_by VARCHAR, is_countable BOOLEAN, is_xpac BOOLEAN,"
            " publication_year INTEGER, language VARCHAR, doi VARCHAR, journal_id VARCHAR,"
            f" citations_total BIGINT, citations_by_year {c.BY_YEAR})[]",
            "The linked works, lead first. `linked_by` is `doi`, `location_doi`, `title` or "
            "`correction`.",
        ),
        Column(
            "lost_works",
            "STRUCT(work_id VARCHAR, doi VARCHAR, taken_by VARCHAR)[]",
            "Works with one of its DOIs that went to another article, or that a correction "
            "unlinked (`taken_by` is then null). Where many works share a DOI, only some are here.",
        ),
        Column(
            "combined",
            "STRUCT(work_id VARCHAR, publication_year INTEGER, type VARCHAR, title VARCHAR,"
            f" language VARCHAR, doi VARCHAR, journal {c.JOURNAL}, category {c.CATEGORY_STRUCT},"
            " citations_total BIGINT)",
            "Its works as one, even if it is unmatched. Null if none of them is an output.",
        ),
        Column("work_id", c.TEXT, "The lead work; the article's id if it is unmatched."),
        Column("publication_year", c.YEAR, "The year of its row in `merged_data`."),
        _ROW_LANGUAGE,
        _LANGUAGES,
        c.DOI_URL,
        Column("journal", c.JOURNAL, "The journal that the row counts for."),
        Column("journal_rule", c.TEXT, "What chose it: `correction`, `issn` or `openalex`."),
        *c.CATEGORY,
        c.CITATIONS_TOTAL,
        c.CITATIONS_BY_YEAR,
        c.IS_RETRACTED,
        c.UPDATED_AT,
        Column("counts_unless_retracted", c.FLAG, "1 if nothing else keeps it from being matched."),
        Column("moved_to", c.JOURNAL, "The other journal that a correction moved it to, if any."),
    ),
    key=("article_id",),
    settings=c.COUNTABLE,
    inputs=("link_corrections",),
)

_JOURNAL = (
    c.JOURNAL_ID,
    Column("journal_issn_l", c.TEXT, "The journal's linking ISSN in OpenAlex."),
    Column("is_journal_oa", c.FLAG, "1 if OpenAlex marks the journal as open for this work."),
)
_DETAILS = (c.IS_RETRACTED, c.JOURNAL_TITLE, c.JOURNAL_PUBLISHER, c.UPDATED_AT, c.RELEASE_DATE)

OPENALEX_WORKS = Table(
    "openalex_works",
    "The countable OpenAlex works of one year that have a journal, with their category and "
    "citations. Language versions are still separate works here.",
    (
        *(c.WORK_ID, c.PUBLICATION_YEAR, c.LANGUAGE, c.DOI_URL),
        *_JOURNAL,
        *c.CATEGORY,
        *c.CITATIONS,
        *_DETAILS,
    ),
    key=("work_id",),
    partitioned_by="year",
    settings=(*c.COUNTABLE, "windows"),
)

JOURNAL_WORKS = Table(
    "journal_works",
    "Every live work of one year that has a journal, with its title and whether it counts. "
    "`oca explain` finds a journal's works here.",
    (
        Column("work_number", c.COUNT, "The number in the work's id: 123 for W123."),
        c.PUBLICATION_YEAR,
        Column("journal_number", c.COUNT, "The number in its journal's id: 123 for S123."),
        Column("title", c.TEXT, "The title, as OpenAlex has it."),
        Column("type", c.TEXT, "OpenAlex's type."),
        Column(
            "reason",
            c.TEXT,
            "Why it is not countable: `paratext`, `expansion_pack`, `retracted` or `type`.",
        ),
        replace(
            c.BARE_DOI,
            meaning="Its DOI, if it is not countable. The other works' are in their rows.",
        ),
    ),
    key=("work_number",),
    partitioned_by="year",
    settings=c.COUNTABLE,
)

MERGED_DATA = Table(
    "merged_data",
    "One row for each article of one year: a SciELO article's language versions are one row "
    "with their citations summed. The indicators are computed from these rows.",
    (
        Column("work_id", c.TEXT, "The lead work's URL, or `scielo:<PID>` if it is unmatched."),
        *(c.PUBLICATION_YEAR, _ROW_LANGUAGE, c.DOI_URL),
        Column("is_merged", c.FLAG, "1 if the row holds more than one work."),
        Column("all_work_ids", c.TEXTS, "The row's works, lead first."),
        Column(
            "oa_individual_works",
            c.TEXT,
            "JSON, by work id: each linked work's language, journal and own citation figures.",
        ),
        *_JOURNAL,
        c.SCIELO_COLLECTIONS,
        c.SCIELO_PIDS,
        *c.CATEGORY,
        *c.CITATIONS,
        Column("is_multilingual", c.FLAG, "1 if it has two or more `languages`."),
        replace(c.ARTICLE_ID, meaning="The row's SciELO article, if it has one."),
        *_DETAILS,
        _LANGUAGES,
        _COUNTRY,
        replace(c.JOURNAL_ISSNS, meaning="Every ISSN that OpenAlex or SciELO gives the journal."),
        Column("journal_other_ids", c.TEXTS, "The other source ids that count as this journal."),
    ),
    key=("work_id",),
    partitioned_by="year",
)

UNMATCHED_SCIELO = Table(
    "unmatched_scielo",
    "The SciELO articles of one year that enter no cohort, each with the reason.",
    (
        replace(c.ARTICLE_ID, name="work_id"),
        c.SCIELO_YEAR,
        c.REASON,
        c.DOI_URL,
        _DOIS,
        _TITLE,
        c.LANGUAGE,
        c.SCIELO_COLLECTIONS,
        c.SCIELO_PIDS,
        c.JOURNAL_TITLE,
        c.JOURNAL_ISSNS,
        Column("linked_work_ids", c.TEXTS, "Its linked works, which stay out of `merged_data`."),
    ),
    key=("work_id",),
    partitioned_by="year",
)

COVERAGE = Table(
    "coverage",
    "How many of a year's SciELO articles were matched, by journal and collection. Each article "
    "counts once: one that is in two collections stands under both names, as `scl;spa`.",
    (
        c.SCIELO_YEAR,
        c.JOURNAL_KEY,
        Column("scielo_collection", c.TEXT, "The collections, sorted and joined by `;`."),
        c.JOURNAL_ID,
        c.JOURNAL_TITLE,
        c.JOURNAL_ISSNS,
        Column("records_count", c.COUNT, "ArticleMeta records, before deduplication."),
        Column("articles_count", c.COUNT, "SciELO articles."),
        Column("matched_count", c.COUNT, "Those that have a row of OpenAlex works."),
        Column("unmatched_count", c.COUNT, "The others."),
        *(Column(f"unmatched_{r}_count", c.COUNT, f"Unmatched as `{r}`.") for r in c.REASONS),
        Column("with_doi_count", c.COUNT, "Articles with a DOI, and those found without one."),
        Column("found_count", c.COUNT, "The articles found in OpenAlex, counted or not."),
        Column("coverage_pct", c.REAL, "100 · `found_count` / `articles_count`."),
    ),
    key=("publication_year", "journal_key", "scielo_collection"),
    partitioned_by="year",
)

LINK_REVIEW = Table(
    "link_review",
    "Links that a person should look at. They change nothing by themselves. To apply one, "
    "paste its row into the corrections file; with the action `accept`, it only leaves this list.",
    (
        Column("action", c.TEXT, "The correction that would change today's outcome, if any."),
        Column("pid", c.TEXT, "The record, as `PID:collection`."),
        Column("other_pid", c.TEXT, "The other record concerned."),
        c.WORK_ID,
        c.JOURNAL_ID,
        Column(
            "kind",
            c.TEXT,
            "`doi_claimed_twice`, `joined_on_title`, `linked_on_title`, `year_disagreement`, "
            "`journal_disagreement` or `possible_match`.",
        ),
        Column("note", c.TEXT, "What to look at."),
        c.SCIELO_YEAR,
        c.JOURNAL_TITLE,
        _TITLE,
        Column("review_id", c.TEXT, "A digest of the row's subject, the same in every run."),
    ),
    key=("review_id",),
    inputs=("review_corrections",),
)

ARTICLE_PREVIEW = ("article_id", "collection", "publication_year", "doi", "title", "journal_title")
