"""The snapshot's other entities, a table for each folder, under OpenAlex's own names.

The reader takes the keys to read, and their types, from these declarations.
"""

from oca_assets.schema.columns import Column, Table
from oca_assets.schema.common import COUNT, REAL, TEXT, TEXTS, YEAR

NO_SUCH_FOLDER = "the snapshot has no such folder, so the table is empty"

_BOOLEAN = "BOOLEAN"


def _struct(*texts: str, **others: str) -> str:
    fields = dict.fromkeys(texts, TEXT) | others
    return "STRUCT(" + ", ".join(f'"{name}" {kind}' for name, kind in fields.items()) + ")"


def _named(*texts: str, **others: str) -> str:
    return _struct("id", "display_name", *texts, **others)


def _ids(*others: str, **lists: str) -> Column:
    names = ", ".join(f"`{name}`" for name in ("openalex", *others, *lists))
    return Column("ids", _struct("openalex", *others, **lists), f"Its identifiers: {names}.")


def _above(level: str) -> Column:
    return Column(level, _named(), f"The {level} that it belongs to: `id` and `display_name`.")


def _below(level: str) -> Column:
    return Column(level, f"{_named()}[]", f"Its {level}, each with `id` and `display_name`.")


def folder_of(table: Table) -> str:
    return table.name.removeprefix("openalex_")


def _entity(folder: str, description: str, *columns: Column) -> Table:
    return Table(
        f"openalex_{folder}",
        f"{description} The newest copy of each record in the snapshot's folder `{folder}`.",
        (
            Column("id", TEXT, "The OpenAlex id, as a URL."),
            Column("display_name", TEXT, "The name that OpenAlex shows."),
            *columns,
            Column("created_date", "DATE", "When OpenAlex created the record."),
            Column("updated_date", "TIMESTAMP", "When OpenAlex last updated the record, in UTC."),
        ),
        key=("id",),
        inputs=(f"entities:{folder}",),
        source="entities",
        is_on_demand=True,
    )


_INSTITUTION = _named("ror", "country_code", "type", lineage=TEXTS)
_HIERARCHY = dict.fromkeys(("subfield", "field", "domain"), _named())
_INVESTIGATOR = _struct(
    "given_name",
    "family_name",
    "orcid",
    "role_start",
    affiliation=_struct("name", "country", ids=_struct("id", "type", "asserted_by") + "[]"),
)

_COUNTS = (
    Column("works_count", COUNT, "Its works, of all types and years, as OpenAlex counts them."),
    Column("cited_by_count", COUNT, "The citations of those works."),
)
_FIGURES = (
    *_COUNTS,
    Column(
        "summary_stats",
        _struct(**{"2yr_mean_citedness": REAL}, h_index=COUNT, i10_index=COUNT),
        "`h_index`, `i10_index`, and `2yr_mean_citedness`: the mean citations so far of the works "
        "of the last three years, which is not an impact factor.",
    ),
    Column(
        "counts_by_year",
        _struct(year=YEAR, works_count=COUNT, oa_works_count=COUNT, cited_by_count=COUNT) + "[]",
        "`works_count`, `oa_works_count` and `cited_by_count` for each `year`, in no fixed order. "
        "In releases of 2026, a source's or funder's citations are those of that year's works.",
    ),
)
_TOPICS = (
    Column(
        "topics",
        _named(count=COUNT, **_HIERARCHY) + "[]",
        "Its most frequent topics, each with its `count` of works, subfield, field and domain.",
    ),
    Column(
        "topic_share",
        _named(value=REAL, **_HIERARCHY) + "[]",
        "The topics of whose works it has the largest share, which is `value`.",
    ),
)
_ROLES = Column(
    "roles",
    _struct("role", "id", works_count=COUNT) + "[]",
    "The same organisation's records as an institution, a funder and a publisher.",
)
_COUNTRY = Column("country_code", TEXT, "The country, in ISO 3166-1 alpha-2.")
_TITLES = Column("alternate_titles", TEXTS, "Its other names, translations and abbreviations.")
_ALTERNATIVES = Column("display_name_alternatives", TEXTS, "Its other names.")
_DESCRIPTION = Column("description", TEXT, "A short description, in English.")
_HOMEPAGE = Column("homepage_url", TEXT, "Its web site.")
_IMAGES = (
    Column("image_url", TEXT, "The address of its logo or seal."),
    Column("image_thumbnail_url", TEXT, "The address of a small copy of that image."),
)
_SIBLINGS = Column("siblings", f"{_named()}[]", "The others under the same parent.")
_CATEGORY = (_DESCRIPTION, _ALTERNATIVES, _ids("wikidata", "wikipedia"))

OPENALEX_AUTHORS = _entity(
    "authors",
    "OpenAlex's authors, without the two placeholders that stand for nobody.",
    Column("orcid", TEXT, "The ORCID iD, as a URL."),
    Column("full_name", TEXT, "The name in full."),
    Column("raw_author_names", TEXTS, "The names as the author's works print them."),
    _ALTERNATIVES,
    _ids("orcid", "scopus", "twitter", "wikipedia", "mag"),
    Column(
        "affiliations",
        _struct(institution=_INSTITUTION, years=f"{YEAR}[]") + "[]",
        "Each `institution` that the author has named, with the `years` of those works.",
    ),
    Column(
        "last_known_institutions",
        f"{_INSTITUTION}[]",
        "The institutions on the latest work. An old record's `last_known_institution` is here.",
    ),
    Column("sources", _named("issn_l", "type") + "[]", "The sources of the author's works."),
    *_TOPICS,
    Column(
        "x_concepts",
        _named("wikidata", score=REAL) + "[]",
        "The author's concepts, from the classification that topics have replaced.",
    ),
    *_FIGURES,
)
OPENALEX_SOURCES = _entity(
    "sources",
    "Journals, repositories, conferences, book series and platforms.",
    Column("type", TEXT, "Such as `journal`, `repository` or `conference`."),
    Column("issn_l", TEXT, "The linking ISSN."),
    Column("issn", TEXTS, "All its ISSNs."),
    _TITLES,
    Column("abbreviated_title", TEXT, "Its ISO 4 abbreviation, in the releases that have it."),
    _COUNTRY,
    _ids("issn_l", "mag", "wikidata", "fatcat", issn=TEXTS),
    Column("host_organization", TEXT, "The id of its publisher, or of a repository's institution."),
    Column("host_organization_name", TEXT, "That organisation's name."),
    Column("host_organization_lineage", TEXTS, "The ids of that organisation and those above it."),
    Column("societies", _struct("url", "organization") + "[]", "The societies that it is for."),
    _HOMEPAGE,
    Column("is_oa", _BOOLEAN, "Whether it is fully open today."),
    Column("is_in_doaj", _BOOLEAN, "Whether DOAJ lists it today."),
    Column("is_in_doaj_since_year", YEAR, "The year since which DOAJ counts it as open."),
    Column("is_in_scielo", _BOOLEAN, "Whether OpenAlex marks it as a SciELO journal."),
    Column("is_ojs", _BOOLEAN, "Whether it is published with Open Journal Systems."),
    Column("is_core", _BOOLEAN, "Whether it is one of CWTS's core sources."),
    Column("is_high_oa_rate", _BOOLEAN, "Whether OpenAlex finds most of its works open."),
    Column("is_high_oa_rate_since_year", YEAR, "The year since which that has been so."),
    Column("is_preprint_repository", _BOOLEAN, "Whether it is a preprint server."),
    Column("oa_flip_year", YEAR, "The year in which it became fully open."),
    Column("first_publication_year", YEAR, "The year of its earliest work."),
    Column("last_publication_year", YEAR, "The year of its latest work."),
    Column("apc_usd", REAL, "Its article processing charge, in US dollars."),
    Column("apc_prices", _struct("currency", price=REAL) + "[]", "That charge, by `currency`."),
    Column("apc_usd_by_year", _struct(year=YEAR, price=REAL) + "[]", "That charge, by `year`."),
    *_TOPICS,
    Column("oa_works_count", COUNT, "Its open works."),
    *_FIGURES,
)
OPENALEX_INSTITUTIONS = _entity(
    "institutions",
    "The organisations that authors name as their affiliations.",
    Column("ror", TEXT, "The ROR id, as a URL."),
    Column("type", TEXT, "ROR's type, such as `education` or `healthcare`."),
    Column("status", TEXT, "ROR's status: `active`, `inactive` or `withdrawn`."),
    Column("display_name_acronyms", TEXTS, "Its acronyms."),
    _ALTERNATIVES,
    _COUNTRY,
    Column(
        "geo",
        _struct(
            *("city", "geonames_city_id", "region", "country_code", "country"),
            latitude=REAL,
            longitude=REAL,
        ),
        "Its city, region, country and coordinates.",
    ),
    _ids("ror", "grid", "wikipedia", "wikidata", "mag"),
    Column("lineage", TEXTS, "Its own id and those of all above it, not in order of level."),
    Column("is_super_system", _BOOLEAN, "Whether it is a large system of institutions."),
    Column(
        "associated_institutions",
        _named("ror", "country_code", "type", "relationship") + "[]",
        "Others with a `relationship` to it, such as `parent`, `child` or `related`.",
    ),
    Column(
        "repositories",
        _named("host_organization", "host_organization_name", host_organization_lineage=TEXTS)
        + "[]",
        "The sources that it hosts.",
    ),
    _ROLES,
    _HOMEPAGE,
    *_IMAGES,
    *_TOPICS,
    *_FIGURES,
)
OPENALEX_PUBLISHERS = _entity(
    "publishers",
    "Publishers and their imprints.",
    _TITLES,
    Column("parent_publisher", _named(), "The publisher just above it: `id` and `display_name`."),
    Column("hierarchy_level", "INTEGER", "0 for a publisher without a parent, 1 below that, etc."),
    Column("lineage", TEXTS, "Its own id and those of all the publishers above it."),
    Column("country_codes", TEXTS, "Its countries, in ISO 3166-1 alpha-2."),
    Column("ror_id", TEXT, "The ROR id, as a URL."),
    Column("wikidata_id", TEXT, "The Wikidata id, as a URL."),
    _ids("ror", "wikidata"),
    _ROLES,
    _HOMEPAGE,
    *_IMAGES,
    *_FIGURES,
)
OPENALEX_FUNDERS = _entity(
    "funders",
    "The organisations that fund research. In every release `ids.doi` is read as a bare DOI.",
    _TITLES,
    _DESCRIPTION,
    _COUNTRY,
    _ids("ror", "wikidata", "crossref", "doi"),
    _ROLES,
    _HOMEPAGE,
    *_IMAGES,
    Column("awards_count", COUNT, "Its awards. An old record's `grants_count` is here."),
    *_FIGURES,
)
OPENALEX_AWARDS = _entity(
    "awards",
    "Grants and other awards. Some are no more than a stray word in an acknowledgement.",
    _DESCRIPTION,
    Column("funder", _named("doi"), "Its funder: `id`, `display_name` and `doi`."),
    Column("funder_award_id", TEXT, "The number that the funder gives it."),
    Column("doi", TEXT, "The award's own DOI."),
    Column("amount", REAL, "The amount, in `currency`."),
    Column("currency", TEXT, "The currency, as an ISO 4217 code."),
    Column("funding_type", TEXT, "Such as `grant` or `fellowship`."),
    Column("funder_scheme", TEXT, "The funder's programme."),
    Column("start_date", "DATE", "The day that it starts."),
    Column("end_date", "DATE", "The day that it ends."),
    Column("start_year", YEAR, "The year that it starts."),
    Column("end_year", YEAR, "The year that it ends."),
    Column("lead_investigator", _INVESTIGATOR, "Its leader's names, `orcid` and `affiliation`."),
    Column("co_lead_investigator", _INVESTIGATOR, "The same of its second leader."),
    Column("investigators", f"{_INVESTIGATOR}[]", "The same of its other investigators."),
    Column("institution_awarded", f"{_INSTITUTION}[]", "The institutions that received it."),
    Column("primary_topic", _named(score=REAL, **_HIERARCHY), "Its topic, and the levels above."),
    Column("funded_outputs", TEXTS, "The ids of works that it funded. A long list is cut."),
    Column("funded_outputs_count", COUNT, "The works that it funded."),
    Column("landing_page_url", TEXT, "Its page at the funder."),
    Column("provenance", TEXT, "Where OpenAlex found it."),
)
OPENALEX_TOPICS = _entity(
    "topics",
    "The topics, the finest of the four category levels.",
    _DESCRIPTION,
    Column("keywords", TEXTS, "Words that describe it."),
    _ids("wikipedia"),
    *map(_above, _HIERARCHY),
    _SIBLINGS,
    *_COUNTS,
)
OPENALEX_SUBFIELDS = _entity(
    "subfields",
    "The subfields, which group topics.",
    *_CATEGORY,
    _above("field"),
    _above("domain"),
    _below("topics"),
    _SIBLINGS,
    *_COUNTS,
)
OPENALEX_FIELDS = _entity(
    "fields",
    "The fields, which group subfields.",
    *_CATEGORY,
    _above("domain"),
    _below("subfields"),
    _SIBLINGS,
    *_COUNTS,
)
OPENALEX_DOMAINS = _entity(
    "domains", "The domains, which group fields.", *_CATEGORY, _below("fields"), _SIBLINGS, *_COUNTS
)
OPENALEX_KEYWORDS = _entity("keywords", "The keywords that OpenAlex gives to works.", *_COUNTS)

OPENALEX_ENTITY_TABLES = (
    OPENALEX_AUTHORS,
    OPENALEX_SOURCES,
    OPENALEX_INSTITUTIONS,
    OPENALEX_PUBLISHERS,
    OPENALEX_FUNDERS,
    OPENALEX_AWARDS,
    OPENALEX_TOPICS,
    OPENALEX_SUBFIELDS,
    OPENALEX_FIELDS,
    OPENALEX_DOMAINS,
    OPENALEX_KEYWORDS,
)
