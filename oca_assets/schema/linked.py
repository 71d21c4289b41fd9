"""The tables of the observatory's optional inputs. Each is empty when its input is not given."""

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.work_details import ACCESS

ROR_ID = Column("ror", c.TEXT, "The ROR id, as a URL.")
COUNTRY_CODE = Column("country_code", c.TEXT, "The country, in ISO 3166-1 alpha-2.")
MENTION_SOURCE = Column("mention_source", c.TEXT, "Where it was mentioned, such as `wikipedia`.")


def _source(
    name: str, description: str, key: tuple[str, ...], *columns: Column, setting: str = ""
) -> Table:
    is_counted = any(column.name == "records_count" for column in columns)
    return Table(
        name,
        description,
        columns,
        key,
        inputs=(setting or name,),
        source=setting or name,
        records_in_row="records_count" if is_counted else "1",
    )


CROSSREF = _source(
    "crossref",
    "Crossref's record of each DOI: publisher, funders, ISBNs and its count of citations.",
    ("doi",),
    c.BARE_DOI,
    Column("publisher_key", c.TEXT, "The Crossref member's URL, or else `name:` and the name."),
    Column("publisher", c.TEXT, "The publisher's name."),
    Column(
        "funders", 'STRUCT("key" VARCHAR, "name" VARCHAR)[]', "Each by its DOI, ROR id or name."
    ),
    Column("isbns", c.TEXTS, "The ISBN-13s of a book, or of a chapter's book."),
    Column("book_title", c.TEXT, "That book's title."),
    Column("citations_crossref", c.COUNT, "Crossref's `is-referenced-by-count`."),
)
UNPAYWALL = _source(
    "unpaywall",
    "Unpaywall's record of each DOI.",
    ("doi",),
    c.BARE_DOI,
    Column("access", ACCESS, "Its status, and where it is open."),
    Column("journal_is_oa", "BOOLEAN", "Whether its journal was open when it was published."),
)
OPENCITATIONS = _source(
    "opencitations",
    "OpenCitations' citations, counted by the cited DOI.",
    ("doi",),
    c.BARE_DOI,
    Column("records_count", c.COUNT, "The different works that cite it, other than itself."),
    Column("first_doi", c.TEXT, "The first DOI of the same work. Its DOIs all have one count."),
)
CROSSREF_EVENTS = _source(
    "crossref_events",
    "Saved Crossref events, counted by DOI and source. Deleted events are left out.",
    ("doi", "mention_source"),
    c.BARE_DOI,
    MENTION_SOURCE,
    Column("records_count", c.COUNT, "The events."),
)
ROR = _source(
    "ror",
    "The Research Organization Registry.",
    ("ror",),
    ROR_ID,
    Column("name", c.TEXT, "The organisation's display name."),
    COUNTRY_CODE,
    Column("parents", c.TEXTS, "The ROR ids of its parents."),
    Column("successors", c.TEXTS, "If ROR has withdrawn it, the ROR ids that replace it."),
    Column("funder_dois", c.TEXTS, "Its DOIs in Crossref's funder registry."),
    Column("grid_ids", c.TEXTS, "Its ids in GRID, which came before ROR."),
)
ORCID = _source(
    "orcid",
    "ORCID's public data file, a row for each person. What is private is null or empty.",
    ("orcid",),
    Column("orcid", c.TEXT, "The ORCID iD, as a URL."),
    Column("name", c.TEXT, "The credit name, or else the given names and the family name."),
    Column("given_names", c.TEXT, "The given names."),
    Column("family_name", c.TEXT, "The family name."),
    Column("credit_name", c.TEXT, "The name that the person publishes under."),
    Column("other_names", c.TEXTS, "The other names that the person is known by."),
    Column(
        "employments",
        'STRUCT(start_year INTEGER, end_year INTEGER, "name" VARCHAR, country_code VARCHAR,'
        " id_source VARCHAR, id VARCHAR)[]",
        "The earliest first, each with its employer. `id_source` is `ROR` or `FUNDREF`, whose ids "
        "are URLs, or `GRID`, `RINGGOLD` or `LEI`.",
    ),
    Column("dois", c.TEXTS, "The DOIs of the person's works, in lower case and without a prefix."),
)
FUNDER_KIND = Column("funder_kind", c.TEXT, "`government` or `private`.")
FUNDER_REGISTRY = _source(
    "funder_registry",
    "The Crossref Funder Registry, a row for each funder.",
    ("funder_doi",),
    Column("funder_doi", c.TEXT, "The funder's DOI, as a URL."),
    Column("name", c.TEXT, "Its preferred name."),
    Column("other_names", c.TEXTS, "Its other names, but for abbreviations."),
    Column("abbreviations", c.TEXTS, "Its abbreviations and acronyms."),
    COUNTRY_CODE,
    FUNDER_KIND,
    Column("funder_subtype", c.TEXT, "The registry's own words, such as `academic`."),
    Column("parents", c.TEXTS, "The DOI of the funder that it is a part of, if there is one."),
    Column(
        "successors",
        c.TEXTS,
        "The DOIs of those that it was replaced by, renamed as, incorporated into or split into.",
    ),
    Column("is_deprecated", c.FLAG, "1 if the registry has retired it."),
)
INSTITUTION_GROUPS = _source(
    "institution_groups",
    "The user's groups of institutions, a row for each member.",
    ("group_name", "ror"),
    Column("group_name", c.TEXT, "The group's name, which is also its id."),
    ROR_ID,
    setting="groups",
)
