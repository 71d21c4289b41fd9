"""The keys of a work that are read. Everything else, abstracts above all, is not.

Numbers are declared as text where a value that is no number must be told from a missing one.
"""

from typing import Any

TEXT = "VARCHAR"
NAMED = {"id": TEXT, "display_name": TEXT}
SOURCE = NAMED | {
    "type": TEXT,
    "issn_l": TEXT,
    "issn": TEXT,  # a list, or in some releases a bare string
    "is_oa": "BOOLEAN",
    "host_organization_name": TEXT,
}
LOCATION_DOIS = dict.fromkeys(("id", "native_id", "doi", "landing_page_url"), TEXT)

WORK: dict[str, Any] = {
    **dict.fromkeys(("id", "doi", "title", "type", "language", "updated_date"), TEXT),
    **dict.fromkeys(("publication_year", "cited_by_count"), TEXT),
    **dict.fromkeys(("is_xpac", "is_paratext", "is_retracted"), TEXT),
    "counts_by_year": [{"year": "INTEGER", "cited_by_count": TEXT}],
    "primary_topic": NAMED | {"score": "FLOAT", "subfield": NAMED, "field": NAMED, "domain": NAMED},
    "primary_location": {"source": SOURCE},
    "locations": [LOCATION_DOIS | {"source": SOURCE}],
}
# Only for the citation graph.
REFERENCES = {"referenced_works": [TEXT]}
