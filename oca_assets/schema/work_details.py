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
    f"STRUCT(authorships {_AUTHORSHIP}[], authorships_count INTEGER, authors_count INTEGER,"
    f" is_authors_truncated BOOLEAN, funders STRUCT({_NAMED}, ror VARCHAR)[],"
    f" publisher STRUCT({_NAMED}, lineage VARCHAR[], lineage_names VARCHAR[]), access {ACCESS})"
)
