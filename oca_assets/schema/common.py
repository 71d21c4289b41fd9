"""Columns that several tables share: one quantity has one name and one meaning."""

from oca_assets.core.settings import LEVELS
from oca_assets.schema.columns import Column

TEXT = "VARCHAR"
TEXTS = "VARCHAR[]"
FLAG = "INTEGER"
YEAR = "INTEGER"
COUNT = "BIGINT"
REAL = "DOUBLE"
BY_YEAR = 'STRUCT("year" INTEGER, citations BIGINT)[]'
JOURNAL = (
    "STRUCT(number BIGINT, issn_l VARCHAR, issns VARCHAR[], is_oa BOOLEAN, title VARCHAR,"
    " publisher VARCHAR)"
)

COUNTABLE = ("counted_types", "exclude_retracted")  # the settings that say which works count

WORK_ID = Column("work_id", TEXT, "The work's OpenAlex id, as a URL.")
PUBLICATION_YEAR = Column("publication_year", YEAR, "The year of publication.")
SCIELO_YEAR = Column("publication_year", YEAR, "The earliest year of the article's SciELO records.")
LANGUAGE = Column("language", TEXT, "The language, as an ISO 639-1 code.")
DOI_URL = Column("doi", TEXT, "The DOI, as a lower-case URL.")
BARE_DOI = Column("doi", TEXT, "The DOI, in lower case and without a prefix.")
RELEASE_DATE = Column("release_date", "DATE", "The date of the OpenAlex release; null if unknown.")
RESULTS_ID = Column(
    "results_id", TEXT, "The release's date, and a digest of all that decided the results."
)
UPDATED_AT = Column("updated_at", "TIMESTAMP", "When OpenAlex last updated the work, in UTC.")
CATEGORY_LEVEL = Column("category_level", TEXT, "`domain`, `field`, `subfield` or `topic`.")
CITATIONS_TOTAL = Column("citations_total", COUNT, "Citations of all time.")
CITATIONS_BY_YEAR = Column("citations_by_year", BY_YEAR, "Citations by the citing year.")
IS_RETRACTED = Column("is_retracted", FLAG, "1 if OpenAlex marks any of its works as retracted.")

JOURNAL_ID = Column("journal_id", TEXT, "The journal's OpenAlex id, as a URL.")
JOURNAL_KEY = Column(
    "journal_key", TEXT, "The journal's OpenAlex id, else its ISSN, else its title."
)
JOURNAL_TITLE = Column("journal_title", TEXT, "The journal's title.")
JOURNAL_PUBLISHER = Column("journal_publisher", TEXT, "The journal's publisher.")
JOURNAL_COUNTRY = Column(
    "journal_country",
    TEXT,
    "The journal's country by its usual name in English, whichever input gives it.",
)
JOURNAL_ISSNS = Column("journal_issns", TEXTS, "The journal's ISSNs.")

ARTICLE_ID = Column(
    "article_id", TEXT, "`scielo:<lowest PID>`, plus `:<collection>` where two would collide."
)
SCIELO_COLLECTIONS = Column("scielo_collection", TEXTS, "The article's SciELO collections.")
SCIELO_PIDS = Column("scielo_pid_v2", TEXTS, "The article's PIDs.")
REASONS = ("no_doi", "not_in_openalex", "doi_taken", "not_countable", "no_journal")
REASON = Column("reason", TEXT, "Why the article is unmatched: " + ", ".join(REASONS) + ".")

CATEGORY = (
    *(Column(level, TEXT, f"The name of the primary topic's {level}.") for level in LEVELS[:3]),
    Column("topic", TEXT, "The name of the primary topic."),
    *(Column(f"{level}_id", TEXT, f"The {level}'s OpenAlex id, as a URL.") for level in LEVELS),
    Column("topic_score", REAL, "OpenAlex's confidence in the topic, from 0 to 1."),
)
CATEGORY_STRUCT = f"STRUCT({', '.join(f'{column.name} {column.type}' for column in CATEGORY)})"
CITATIONS = (
    CITATIONS_TOTAL,
    Column("citations_{year}", COUNT, "Citations received in {year}."),
    Column(
        "citations_window_{w}y", COUNT, "Citations in the {w} years after the year of publication."
    ),
    Column("has_citation_window_{w}y", FLAG, "1 if that window holds a citation."),
)
WINDOW_IS_COMPLETE = Column(
    "window_{w}y_is_complete",
    FLAG,
    "1 if the window began in 2012 or later and ended before the release's year; null where the "
    "release is unknown.",
)
