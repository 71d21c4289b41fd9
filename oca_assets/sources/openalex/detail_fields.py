"""The further keys of a work that the observatory reads."""

from typing import Any

from oca_assets.sources.openalex.fields import LOCATION_DOIS, NAMED, SOURCE, TEXT, WORK

_SOURCE_DETAILS = SOURCE | {
    "host_organization": TEXT,
    "host_organization_lineage": [TEXT],
    "host_organization_lineage_names": [TEXT],
}
_INSTITUTION = NAMED | {"ror": TEXT, "country_code": TEXT, "lineage": [TEXT]}

WORK_WITH_DETAILS: dict[str, Any] = WORK | {
    "primary_location": {"source": _SOURCE_DETAILS},
    "locations": [LOCATION_DOIS | {"is_oa": "BOOLEAN", "source": _SOURCE_DETAILS}],
    "best_oa_location": {"is_oa": "BOOLEAN", "license": TEXT, "source": {"type": TEXT}},
    "open_access": {"is_oa": "BOOLEAN", "oa_status": TEXT},
    "authors_count": TEXT,
    "is_authors_truncated": "BOOLEAN",
    "authorships": [
        {
            "author": NAMED | {"orcid": TEXT},
            "countries": [TEXT],
            "institutions": [_INSTITUTION],
            "is_corresponding": "BOOLEAN",
        }
    ],
    "apc_list": {"value_usd": "DOUBLE"},
    "apc_paid": {"value_usd": "DOUBLE"},
    "sustainable_development_goals": [{"id": TEXT}],
    "funders": [NAMED | {"ror": TEXT}],
    "grants": [{"funder": TEXT, "funder_display_name": TEXT}],
    "awards": [{"funder_id": TEXT, "funder_display_name": TEXT}],
}
