"""What ORCID and the Funder Registry add to the observatory's tables."""

from dataclasses import replace

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.linked import FUNDER_KIND, ORCID

PEOPLE = Table(
    "people",
    "The authors that are a person in ORCID's file: those to whom OpenAlex gives that ORCID, and "
    "those who only claim a DOI. Empty without that file.",
    (
        Column("entity_id", c.TEXT, "The author's OpenAlex URL, or else their ORCID."),
        Column("entity_number", c.COUNT, "A number for the author, to join on."),
        *(column for column in ORCID.columns if column.name in ("orcid", "name", "employments")),
        Column("takes_claims", c.FLAG, "1 for the one of a person's ids that gets their claims."),
    ),
    key=("entity_id",),
    has_hashed_keys=True,
)
IS_CLAIMED = Column("is_claimed", c.FLAG, "1 for an author who is here only by a claim in ORCID.")
EMPLOYERS = (
    Column("employers", c.TEXTS, "An author's employers in that year; null if ORCID lacks them."),
    Column("employer_ids", c.TEXTS, "The OpenAlex or ROR ids of those that can be identified."),
)
OF_A_FUNDER = (
    Column("funder_doi", c.TEXT, "A funder's DOI in the Funder Registry, as a URL."),
    replace(FUNDER_KIND, meaning="`government` or `private`, as that registry has a funder."),
)
FUNDED_COUNTS = (
    Column("funded_count", c.COUNT, "Its outputs that name a funder. Null without the registry."),
    Column(
        "domestic_funded_count",
        c.COUNT,
        "Those with a funder in its own country, for a country or an institution. For any other "
        "entity, with a funder in a country of the output's authors.",
    ),
    Column("international_funded_count", c.COUNT, "Those with a funder in another country."),
    Column("government_funded_count", c.COUNT, "Those with a government funder."),
    Column("private_funded_count", c.COUNT, "Those with a private funder."),
)
