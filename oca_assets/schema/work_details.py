"""The type of `openalex_scan.details`: what only the observatory needs of a work."""

_NAMED = "id VARCHAR, display_name VARCHAR"
_INSTITUTION = f"STRUCT({_NAMED}, ror VARCHAR, country_code VARCHAR, lineage VARCHAR[])"
_AUTHORSHIP = (
    f"STRUCT(author STRUCT({_NAMED}, orcid VARCHAR), countries VARCHAR[],"
    f" institutions {_INSTITUTION}[])"
)
ACCESS = (
    "STRUCT(oa_status VARCHAR, is_oa BOOLEAN, best_is_publisher BOOLEAN,"
    " best_has_licence BOOLEAN, has_repository_copy BOOLEAN)"
)
DETAILS = (
    f"STRUCT(authorships {_AUTHORSHIP}[], authors_count INTEGER, is_authors_truncated BOOLEAN,"
    f" funders STRUCT({_NAMED}, ror VARCHAR)[], publisher STRUCT({_NAMED}), access {ACCESS})"
)
