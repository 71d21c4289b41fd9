"""The observatory's tables."""

from dataclasses import replace

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.indicators import REFERENCE_SET
from oca_assets.schema.linked import COUNTRY_CODE, MENTION_SOURCE, ROR_ID
from oca_assets.schema.people import EMPLOYERS, FUNDED_COUNTS, IS_CLAIMED, OF_A_FUNDER
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.schema.work_details import DETAILS, VERSION_DETAILS, details_type

ENTITY_TYPES = (
    *("author", "institution", "country", "subregion", "region"),
    *("funder", "publisher", "journal", "book", "group", "sdg"),
    *("collection", "language", "scielo", "scielo_language"),
)
PARTNER_TYPES = ("country", "institution", "funder", "journal", "publisher", "group")

# Every output is in one class and on one route.
ACCESS_CLASSES = {
    "oa_journal": "in SciELO, or open in an open journal",
    "hybrid": "open at the publisher with a licence, in another journal",
    "bronze": "open at the publisher without a licence, in another journal",
    "green_only": "open in a repository only",
    "closed": "not open anywhere",
}
ACCESS_ROUTES = {
    "publisher_only": "open at the publisher and in no repository",
    "both": "open at the publisher and in a repository",
    "other_platform_only": "open in a repository and not at the publisher",
}
ACCESS_MEASURES = {
    "open": "open anywhere",
    **ACCESS_CLASSES,
    "diamond": "in an open journal that charges no fees, a part of `oa_journal`",
    "diamond_unknown": "in an open journal whose fee is unknown, and so may be diamond too",
    "fee_unknown": "in an open journal or hybrid, with an unknown fee",
    "green": "in a repository, whatever its class",
    **ACCESS_ROUTES,
}
LEADING_PERCENTS = (1, 10)

_OUTPUT_ID = Column("output_id", c.TEXT, "The OpenAlex URL of the output's lead work.")
_OUTPUT_NUMBER = Column("output_number", c.COUNT, "The number in the output's id, to join on.")
_ENTITY_NUMBER = Column("entity_number", c.COUNT, "A number for the entity, to join on.")
_TYPE = Column("entity_type", c.TEXT, "One of " + ", ".join(ENTITY_TYPES) + ".")
_ID = Column(
    "entity_id",
    c.TEXT,
    "An OpenAlex URL; the code of a country, UN M49 area, collection or language; an ISBN-13; a "
    "group's name; or `scielo` or `other`. Failing an OpenAlex id: "
    "an ORCID, ROR or Crossref URL, or `name:` and the name.",
)
_NAME = Column("entity_name", c.TEXT, "The entity's name.")
_ENTITY = (_TYPE, _ID, _NAME, c.PUBLICATION_YEAR)
_ENTITY_KEY = ("entity_type", "entity_id", "publication_year")
_ORCID = Column("orcid", c.TEXT, "An author's ORCID, as a URL.")
_OUTPUTS_COUNT = Column("outputs_count", c.COUNT, "The outputs, each counted once and in full.")
_ACCESS_CLASS = Column("access_class", c.TEXT, "One of " + ", ".join(ACCESS_CLASSES) + ".")
_OUTPUT_TYPE = Column("output_type", c.TEXT, "OpenAlex's type, or `unknown`.")
_CITATIONS = (
    Column("citations_openalex", c.COUNT, "Citations in OpenAlex, over all versions."),
    Column("citations_crossref", c.COUNT, "Citations in Crossref; null where it has no record."),
    Column(
        "citations_opencitations", c.COUNT, "Citations in OpenCitations; null without it or a DOI."
    ),
    Column("mentions_count", c.COUNT, "Crossref events; null without them or a DOI."),
)

ORGANISATIONS = Table(
    "organisations",
    "Every institution, funder and publisher under one id, whichever source names it.",
    (
        _TYPE,
        _ID,
        _NAME,
        ROR_ID,
        COUNTRY_CODE,
        Column("aliases", c.TEXTS, "The ids that the sources know it by."),
        Column("ancestors", c.TEXTS, "Its parents, their parents and so on."),
        Column("former_rors", c.TEXTS, "The withdrawn ROR ids that count as this institution."),
        *OF_A_FUNDER,
    ),
    key=("entity_type", "entity_id"),
    settings=("entities",),
)

_OF_A_VERSION = {
    *("work_number", "is_xpac", "is_retracted", "language", "title", "doi", "journals"),
    *(column.name for column in c.CATEGORY),
    *("citations_total", "citations_by_year"),
}
OUTPUT_VERSIONS = Table(
    "output_versions",
    "The works, of all years, that are versions of a SciELO article or copies of one another. "
    "Every other work is an output of its own, or none.",
    (
        replace(_OUTPUT_NUMBER, meaning="The number of the output's lead work; null if none is."),
        Column("output_year", c.YEAR, "The output's year."),
        Column("output_type", c.TEXT, "The output's type."),
        Column("output_journal", c.JOURNAL, "The output's journal."),
        replace(c.ARTICLE_ID, meaning="The work's SciELO article, if it has one."),
        Column("place", c.COUNT, "Orders the versions of one output."),
        *(column for column in OPENALEX_SCAN.columns if column.name in _OF_A_VERSION),
        Column(
            "details",
            details_type(VERSION_DETAILS),
            "How many authors it lists, and its funders, publisher and access.",
        ),
    ),
    key=("work_number",),
)

OUTPUTS = Table(
    "outputs",
    "One row for each research output of one year: every live work outside the expansion pack "
    "that is neither paratext nor a grant. A SciELO article's works are one output, and so are "
    "other works with the same year, DOI and title.",
    (
        _OUTPUT_ID,
        c.PUBLICATION_YEAR,
        c.DOI_URL,
        _OUTPUT_TYPE,
        Column("title", c.TEXT, "The lead work's title."),
        c.LANGUAGE,
        Column("all_work_ids", c.TEXTS, "The output's works, lead first."),
        Column("dois", c.TEXTS, "Their DOIs."),
        Column(
            "credited_dois",
            c.TEXTS,
            "Those whose citations, mentions and claims count for it: a DOI that stands "
            "on several outputs counts for one. Null without such a source.",
        ),
        replace(c.ARTICLE_ID, meaning="Its SciELO article, if it is one."),
        c.JOURNAL_ID,
        c.JOURNAL_TITLE,
        *c.CATEGORY,
        _ACCESS_CLASS,
        Column("is_diamond", c.FLAG, "1 if it is in `oa_journal` and its `fee_status` is `none`."),
        Column("access_route", c.TEXT, "One of " + ", ".join([*ACCESS_ROUTES, "closed"]) + "."),
        Column("is_green", c.FLAG, "1 if a repository has a copy, whatever the class."),
        Column(
            "access_source",
            c.TEXT,
            "`unpaywall` if it has a version's status, else `openalex`; null if neither has one.",
        ),
        *_CITATIONS,
        Column(
            "score_{span}", c.REAL, "Its normalised score at subfield level; null outside a cohort."
        ),
        Column("top_{q}pct_{span}_weight", c.REAL, "Its top-{q}% weight there, from 0 to 1."),
        Column(
            "authors_count",
            c.COUNT,
            "Its different authors, with those that were cut off; null without a list of them.",
        ),
        Column("is_authors_truncated", c.FLAG, "1 if OpenAlex lists only some of them."),
        Column("details", DETAILS, "Its authors, funders and publisher, as OpenAlex has them."),
        c.IS_RETRACTED,
        c.RELEASE_DATE,
        REFERENCE_SET,
        replace(c.SCIELO_COLLECTIONS, meaning="A SciELO article's collections; otherwise null."),
        _OUTPUT_NUMBER,
        Column(
            "fee_status",
            c.TEXT,
            "`none`, `charged` or `unknown`, for an output in `oa_journal` or `hybrid`.",
        ),
        Column(
            "apc_usd",
            c.REAL,
            "An estimate of its fee in US dollars, mostly today's list price; null if unknown.",
        ),
        Column("sdgs", "INTEGER[]", "The numbers of its Sustainable Development Goals."),
    ),
    key=("output_id",),
    partitioned_by="year",
)

OUTPUT_ENTITIES = Table(
    "output_entities",
    "Each output with each of its authors, institutions, countries and other entities.",
    (
        _OUTPUT_ID,
        *_ENTITY,
        Column(
            "fractional_weight",
            c.REAL,
            "The entity's part of the output: for authors, the institutions that they name, "
            "countries, subregions and regions. Otherwise null.",
        ),
        Column("is_inherited", c.FLAG, "1 for an organisation that is here only as an ancestor."),
        _ORCID,
        ROR_ID,
        _OUTPUT_NUMBER,
        _ENTITY_NUMBER,
        IS_CLAIMED,
        Column(
            "weight_with_descendants",
            c.REAL,
            "An institution's part with those of the institutions under it. Its fractional figures "
            "rest on this. Null for other entities.",
        ),
        Column(
            "apc_weight",
            c.REAL,
            "A country's or an institution's part of the output's `apc_usd`, by its corresponding "
            "authors. Null where it has none of them, or the fee is unknown.",
        ),
    ),
    key=("output_id", "entity_type", "entity_id"),
    partitioned_by="year",
    has_hashed_keys=True,
)

ENTITY_KEYS = Table(
    "entity_keys",
    "The entities of one year, each with the number by which its outputs are counted.",
    (
        _ENTITY_NUMBER,
        *_ENTITY,
        _ORCID,
        ROR_ID,
        replace(_OUTPUTS_COUNT, meaning="Its outputs among the works that were given."),
        *EMPLOYERS,
    ),
    key=("entity_number", "publication_year"),
    partitioned_by="year",
)

INTERVAL_FIGURES = ("mncs", "pp_top_10pct")
_INTERVALS = tuple(
    Column(
        f"{counting}{figure}_{{span}}_{side}",
        c.REAL,
        f"The {side} end of the 95% stability interval of `{counting}{figure}_{{span}}`, "
        f"for comparable {who}.",
    )
    for counting, who in (
        ("fractional_", "countries and institutions"),
        ("", "countries, organisations, languages, collections, and SciELO and the rest"),
    )
    for figure in INTERVAL_FIGURES
    for side in ("lower", "upper")
)

ENTITY_METRICS = Table(
    "entity_metrics",
    "Output, openness and impact of every author, institution, country and other entity.",
    (
        *_ENTITY,
        _OUTPUTS_COUNT,
        Column(
            "fractional_count",
            c.REAL,
            "The sum of its fractional weights, with its descendants'; null if it has none.",
        ),
        *(
            column
            for name, meaning in ACCESS_MEASURES.items()
            for column in (
                Column(f"{name}_count", c.COUNT, f"Its outputs that are {meaning}."),
                Column(f"{name}_pct", c.REAL, "100 · those / its outputs."),
            )
        ),
        *_CITATIONS,
        Column("crossref_outputs_count", c.COUNT, "The outputs that `citations_crossref` covers."),
        Column(
            "opencitations_outputs_count",
            c.COUNT,
            "The outputs that OpenCitations has a citation of; null without it or a DOI.",
        ),
        Column(
            "mentioned_outputs_count",
            c.COUNT,
            "The outputs that have a Crossref event; null without them or a DOI.",
        ),
        Column("cited_count", c.COUNT, "Its outputs with a citation in OpenAlex."),
        Column("uncited_count", c.COUNT, "The others."),
        Column("scored_count", c.COUNT, "Its outputs that are in a subfield cohort."),
        Column("weighted_count", c.COUNT, "Those of them in which it has a fractional weight."),
        Column("fractional_scored_count", c.REAL, "The sum of its weights in those."),
        Column("fractional_is_comparable", c.FLAG, "1 if `weighted_count` is at least 12."),
        Column(
            "fractional_mncs_{span}",
            c.REAL,
            "Their mean normalised score, each weighted by its fractional weight. Compare "
            "countries and institutions by this: the reference set is at 1.",
        ),
        *(
            Column(
                f"fractional_pp_top_{q}pct_{{span}}",
                c.REAL,
                f"The share of them in the top {q}%, weighted likewise. The reference set has {q}.",
            )
            for q in LEADING_PERCENTS
        ),
        Column("is_comparable", c.FLAG, "1 if `scored_count` is at least 12."),
        Column(
            "mncs_{span}",
            c.REAL,
            "The mean normalised score of its scored outputs, each counted in full. A shared "
            "output lifts every partner, so the mean of all countries is usually above 1.",
        ),
        *(
            Column(
                f"pp_top_{q}pct_{{span}}",
                c.REAL,
                f"The share of them in the top {q}%, each counted in full, 0 to 100.",
            )
            for q in LEADING_PERCENTS
        ),
        c.WINDOW_IS_COMPLETE,
        _ORCID,
        ROR_ID,
        c.RELEASE_DATE,
        REFERENCE_SET,
        Column(
            "international_count",
            c.COUNT,
            "Its outputs that have two or more countries; null if none has a known country.",
        ),
        Column("international_pct", c.REAL, "100 · those / `with_country_count`."),
        *_INTERVALS,
        *FUNDED_COUNTS,
        *EMPLOYERS,
        Column("with_country_count", c.COUNT, "Its outputs that have a known country."),
        Column("apc_outputs_count", c.COUNT, "Its outputs whose fee is known, if only to be 0."),
        Column(
            "apc_usd",
            c.REAL,
            "An estimate of their fees in US dollars, each in full; null if no fee is known.",
        ),
        Column(
            "corresponding_apc_outputs_count",
            c.COUNT,
            "Those of them with a corresponding author from it; for countries and institutions.",
        ),
        Column(
            "corresponding_apc_usd",
            c.REAL,
            "An estimate of its corresponding authors' part of their fees; null without any.",
        ),
    ),
    key=_ENTITY_KEY,
    partitioned_by="year",
    settings=("min_publications",),
)


def _breakdown(name: str, by: str, key: tuple[str, ...], *columns: Column) -> Table:
    description = f"Each entity's outputs of one year by {by}."
    return Table(
        name, description, (*_ENTITY, *columns, _OUTPUTS_COUNT), (*_ENTITY_KEY, *key), "year"
    )


def _with_figures(table: Table) -> Table:
    figures = (
        Column("open_count", c.COUNT, "Those that are open anywhere."),
        Column("open_pct", c.REAL, "100 · those / `outputs_count`."),
        _CITATIONS[0],
    )
    return replace(table, columns=(*table.columns, *figures))


ENTITY_ACCESS = _with_figures(
    _breakdown("entity_access", "access class", ("access_class",), _ACCESS_CLASS)
)
ENTITY_OUTPUT_TYPES = _with_figures(
    _breakdown("entity_output_types", "type", ("output_type",), _OUTPUT_TYPE)
)
ENTITY_SDGS = _with_figures(
    _breakdown(
        "entity_sdgs",
        "Sustainable Development Goal. An output counts in full for each goal that it has",
        ("sdg_id",),
        Column("sdg_id", c.TEXT, "The goal's `entity_id`, a URL that ends in its number."),
        Column("sdg", c.TEXT, "The goal's short name."),
    )
)
ENTITY_FIELDS = _with_figures(
    _breakdown(
        "entity_fields",
        "field; those without one are left out",
        ("field_id",),
        *(column for column in c.CATEGORY if column.name in ("field", "field_id")),
    )
)
ENTITY_MENTIONS = _breakdown(
    "entity_mentions",
    "where they were mentioned",
    ("mention_source",),
    MENTION_SOURCE,
    Column("mentions_count", c.COUNT, "The mentions."),
)
ENTITY_COLLABORATIONS = _breakdown(
    "entity_collaborations",
    "the countries, institutions, groups and funders that they are shared with, and the journals "
    "and publishers that they appeared in. An output with over 100 authors, institutions or "
    "funders makes no pairs of that kind",
    ("partner_type", "partner_id"),
    Column("partner_type", c.TEXT, "One of " + ", ".join(PARTNER_TYPES) + "."),
    replace(_ID, name="partner_id", meaning="The partner's `entity_id`."),
    replace(_NAME, name="partner_name", meaning="The partner's name."),
)

TOPIC_LEADERS = Table(
    "topic_leaders",
    "The first 25 authors and institutions of each topic in one year, by top-10% weight or by "
    "citations, among those that have a top weight there.",
    (
        *(column for column in c.CATEGORY if column.name in ("topic", "topic_id")),
        *_ENTITY,
        Column(
            "rank_by_top_weight", c.COUNT, "By top weight, then citations. Equals share a rank."
        ),
        Column("rank_by_citations", c.COUNT, "By citations, then top weight."),
        Column("top_10pct_weight", c.REAL, "The sum of its outputs' all-time top-10% weights."),
        _CITATIONS[0],
        replace(_OUTPUTS_COUNT, meaning="Its outputs in the topic."),
        Column("open_pct", c.REAL, "The share of those that are open, 0 to 100."),
        REFERENCE_SET,
        Column(
            "entities_count", c.COUNT, "All authors, or institutions, with an output in the topic."
        ),
        *(
            Column(
                f"is_top_{q}pct",
                c.FLAG,
                f"1 if `rank_by_top_weight` is at most {q}% of `entities_count`.",
            )
            for q in LEADING_PERCENTS
        ),
    ),
    key=("topic_id", *_ENTITY_KEY),
    partitioned_by="year",
)

LANGUAGE_COMPARISONS = Table(
    "language_comparisons",
    "SciELO's articles in English, or in several languages, against the other articles of the same "
    "journal and year. It shows no cause: authors and editors choose what to translate.",
    (
        c.PUBLICATION_YEAR,
        Column(
            "comparison",
            c.TEXT,
            "`english`: the original is in English. `multilingual`: it has several languages.",
        ),
        Column("journals_count", c.COUNT, "The journals that have articles of both kinds."),
        Column("with_count", c.COUNT, "Their scored articles that are of the kind."),
        Column("without_count", c.COUNT, "Their other scored articles."),
        Column("is_comparable", c.FLAG, "1 if there are at least 12 such journals."),
        Column("mncs_with_{span}", c.REAL, "The first kind's MNCS, as a mean over the journals."),
        Column("mncs_without_{span}", c.REAL, "The others', with the journals' same weights."),
        Column("mncs_difference_{span}", c.REAL, "The one less the other."),
        *(
            Column(
                f"mncs_difference_{{span}}_{side}",
                c.REAL,
                f"The {side} end of its 95% stability interval, from resampling the journals.",
            )
            for side in ("lower", "upper")
        ),
        c.RELEASE_DATE,
        REFERENCE_SET,
    ),
    key=("publication_year", "comparison"),
    partitioned_by="year",
    settings=("min_publications",),
)
