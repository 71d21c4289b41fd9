"""A journal's editorial profile, and the articles that it describes."""

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table

_JOURNAL = (
    c.SCIELO_YEAR,
    c.JOURNAL_KEY,
    c.JOURNAL_ID,
    c.JOURNAL_TITLE,
    c.JOURNAL_ISSNS,
    Column("scielo_country", c.TEXT, "The code of the journal's country in SciELO."),
)
_SUBJECT_AREAS = Column("subject_areas", c.TEXTS, "The journal's subject areas in SciELO.")

ARTICLE_PROFILES = Table(
    "article_profiles",
    "What ArticleMeta says of each SciELO article's authors, affiliations and dates. Each value is "
    "from the first of its records, by PID and collection, that has one.",
    (
        c.ARTICLE_ID,
        *_JOURNAL,
        _SUBJECT_AREAS,
        Column("is_research", c.FLAG, "0 if SciELO labels it as not research. No profile has it."),
        c.IS_RETRACTED,
        Column("has_doi", c.FLAG, "1 if any of its records has a DOI."),
        Column("languages", c.TEXTS, "The languages of its full texts, in all its records."),
        Column("authors_count", c.COUNT, "Its authors; null if no record names any."),
        Column("authors_with_orcid_count", c.COUNT, "Those with an ORCID."),
        Column("countries", c.TEXTS, "A country's code for each affiliation that has one."),
        Column("unread_countries", c.TEXTS, "What stands for a country in others, as written."),
        Column(
            "institutions",
            "MAP(VARCHAR, VARCHAR)",
            "The name of each of its institutions, by that name normalised as titles are.",
        ),
        Column("received_on", "DATE", "The day of receipt; null unless the date is whole."),
        Column("accepted_on", "DATE", "The day of acceptance, likewise."),
        Column("published_on", "DATE", "The day of publication online, likewise."),
    ),
    key=("article_id",),
    partitioned_by="year",
)

# Each with the count that it is taken over.
MEASURES = {
    "with_doi_pct": "articles_count",
    "english_pct": "articles_count",
    "multilingual_pct": "articles_count",
    "foreign_affiliations_pct": "affiliations_with_country_count",
    "foreign_articles_pct": "articles_with_country_count",
    "largest_institution_pct": "articles_with_institution_count",
    "authors_with_orcid_pct": "authors_count",
    "median_days_to_acceptance": "articles_with_acceptance_count",
    "median_days_to_publication": "articles_with_publication_count",
}
PROFILE = (
    Column("articles_count", c.COUNT, "Its SciELO articles, less those labelled as not research."),
    Column("with_doi_pct", c.REAL, "The share of them that have a DOI, 0 to 100."),
    Column("english_pct", c.REAL, "The share with a full text in English."),
    Column("multilingual_pct", c.REAL, "The share with full texts in two or more languages."),
    Column("affiliations_with_country_count", c.COUNT, "Their affiliations with a known country."),
    Column("foreign_affiliations_pct", c.REAL, "The share of those outside the journal's country."),
    Column("unread_countries_count", c.COUNT, "The affiliations whose country cannot be read."),
    Column("articles_with_country_count", c.COUNT, "The articles with a known country."),
    Column("foreign_articles_pct", c.REAL, "The share of those with an affiliation abroad."),
    Column("articles_with_institution_count", c.COUNT, "The articles that name an institution."),
    Column("largest_institution", c.TEXT, "The institution that most of them name."),
    Column("largest_institution_pct", c.REAL, "The share of them that name it."),
    Column("authors_count", c.COUNT, "The articles' authors, once for each article."),
    Column("authors_with_orcid_pct", c.REAL, "The share of them that have an ORCID."),
    Column(
        "articles_with_acceptance_count",
        c.COUNT,
        "The articles whose days of receipt and acceptance are whole and in order.",
    ),
    Column("median_days_to_acceptance", c.REAL, "The median of the days between the two."),
    Column(
        "articles_with_publication_count",
        c.COUNT,
        "The articles whose days of receipt and publication online are whole and in order.",
    ),
    Column("median_days_to_publication", c.REAL, "The median of the days between the two."),
    _SUBJECT_AREAS,
)

JOURNAL_PROFILES = Table(
    "journal_profiles",
    "A SciELO journal's editorial profile in one year, from ArticleMeta, whether or not OpenAlex "
    "has its articles. A share with nothing to divide by is null.",
    (
        *_JOURNAL,
        PROFILE[0],
        Column("retracted_count", c.COUNT, "Those that OpenAlex marks as retracted."),
        *PROFILE[1:],
    ),
    key=("publication_year", "journal_key"),
    partitioned_by="year",
)
