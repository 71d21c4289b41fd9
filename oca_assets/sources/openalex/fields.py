"""The keys of a work that are read. Everything else, abstracts and references above all, is not.

Numbers are declared as text where a value that is no number must be told from a missing one.
"""

from typing import Any

_TEXT = "VARCHAR"
_NAMED = {"id": _TEXT, "display_name": _TEXT}
_SOURCE = _NAMED | {
    "type": _TEXT,
    "issn_l": _TEXT,
    "issn": _TEXT,  # a list, or in some releases a bare string
    "is_oa": "BOOLEAN",
    "host_organization_name": _TEXT,
}
_LOCATION_DOIS = dict.fromkeys(("id", "native_id", "doi", "landing_page_url"), _TEXT)

WORK: dict[str, Any] = {
    **dict.fromkeys(("id", "doi", "title", "type", "language", "updated_date"), _TEXT),
    **dict.fromkeys(("publication_year", "cited_by_count", "is_xpac", "is_retracted"), _TEXT),
    "counts_by_year": [{"year": "INTEGER", "cited_by_count": _TEXT}],
    "primary_topic": _NAMED
    | {"score": "FLOAT", "subfield": _NAMED, "field": _NAMED, "domain": _NAMED},
    "primary_location": {"source": _SOURCE},
    "locations": [_LOCATION_DOIS | {"source": _SOURCE}],
}

_SOURCE_DETAILS = _SOURCE | {"is_in_doaj": "BOOLEAN", "host_organization": _TEXT}
_INSTITUTION = _NAMED | {"ror": _TEXT, "country_code": _TEXT, "lineage": [_TEXT]}

# For the observatory.
WORK_WITH_DETAILS: dict[str, Any] = WORK | {
    "primary_location": {"source": _SOURCE_DETAILS},
    "locations": [_LOCATION_DOIS | {"is_oa": "BOOLEAN", "source": _SOURCE_DETAILS}],
    "best_oa_location": {"is_oa": "BOOLEAN", "license": _TEXT, "source": {"type": _TEXT}},
    "authorships": [
        {"author": _NAMED | {"orcid": _TEXT}, "countries": [_TEXT], "institutions": [_INSTITUTION]}
    ],
    "funders": [_NAMED | {"ror": _TEXT}],
    "grants": [{"funder": _TEXT, "funder_display_name": _TEXT}],
    "awards": [{"funder_id": _TEXT, "funder_display_name": _TEXT}],
}
