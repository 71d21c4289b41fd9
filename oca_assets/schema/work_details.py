"""The type of `openalex_scan.details`: what only the observatory needs of a work."""

from collections.abc import Iterable

_NAMED = "id VARCHAR, display_name VARCHAR"
_INSTITUTION = f"STRUCT({_NAMED}, ror VARCHAR, country_code VARCHAR, lineage VARCHAR[])"
_AUTHORSHIP = (
    f"STRUCT(author STRUCT({_NAMED}, orcid VARCHAR), countries VARCHAR[],"
    f" institutions {_INSTITUTION}[], is_corresponding BOOLEAN)"
)
ACCESS = (
    "STRUCT(oa_status VARCHAR, is_oa BOOLEAN, best_is_publisher BOOLEAN,"
    " best_has_licence BOOLEAN, has_repository_copy BOOLEAN)"
)
_FIELDS = {
    "authorships": f"{_AUTHORSHIP}[]",
    "authorships_count": "INTEGER",
    "authors_count": "INTEGER",
    "is_authors_truncated": "BOOLEAN",
    "funders": f"STRUCT({_NAMED}, ror VARCHAR)[]",
    "publisher": f"STRUCT({_NAMED}, lineage VARCHAR[], lineage_names VARCHAR[])",
    "access": ACCESS,
    "apc": "STRUCT(list_usd DOUBLE, paid_usd DOUBLE)",
    "sdgs": "INTEGER[]",
}
VERSION_DETAILS = ("authorships_count", "funders", "publisher", "access", "apc", "sdgs")


def details_type(fields: Iterable[str]) -> str:
    return f"STRUCT({', '.join(f'{name} {_FIELDS[name]}' for name in fields)})"


DETAILS = details_type(_FIELDS)
