"""What each column of a journal workbook means."""

from oca_assets.schema.indicators import METRICS
from oca_assets.schema.sources import JOURNALS
from oca_assets.sources.grid import Cells
from oca_assets.sources.journal_names import is_id_heading, is_issn_heading, mentions_issn
from oca_assets.sources.sheets import Names, snake_case

_OTHER_SPELLINGS = {
    "openalex_id": "journal_id",
    "year": "publication_year",
    "ano": "publication_year",
    "journal": "journal_title",
    "publisher_name": "journal_publisher",
    "country": "journal_country",
    "journal_issn": "journal_issns",
    "scielo_active_and_valid_in_the_year": "scielo_active_valid",
}
# In SciELO's upload for its site.
_INDEXES = {"scopus_active_in_the_year": "is_scopus", "wos_active_in_the_year": "is_wos"}
# Lists as they are downloaded, by the flag that their journals get: the headings that tell each,
# and the columns that are kept. They have dozens more, which every row of `metrics` would repeat.
DOWNLOADS = {
    "is_scimago": (
        {"sourceid", "sjr", "issn"},
        {
            "sjr": "scimago_sjr",
            "sjr_best_quartile": "scimago_quartile",
            "sjr_quartile": "scimago_quartile",
            "h_index": "scimago_h_index",
            "categories": "scimago_categories",
            "country": "publisher_country",
        },
    ),
    "is_doaj": (
        {"journal_issn_print_version", "journal_eissn_online_version"},
        {
            "apc": "doaj_apc",
            "journal_article_processing_charges_apcs": "doaj_apc",
            "apc_amount": "doaj_apc_amount",
            "journal_license": "doaj_license",
            "country_of_publisher": "publisher_country",
        },
    ),
}


def as_header(cells: Cells) -> Names:
    """No names, unless the row has a column that names journals."""
    names = {at: name for at, cell in cells.items() if (name := snake_case(cell))}
    has_ids = any(map(is_id_heading, names.values()))
    if not has_ids and not any(map(is_issn_heading, names.values())):
        return {}
    if flag := download_of(set(names.values())):
        kept = DOWNLOADS[flag][1]
        told_by = {at: n for at, n in names.items() if n in DOWNLOADS[flag][0]}
        return told_by | {at: kept[name] for at, name in names.items() if name in kept}
    spellings = _OTHER_SPELLINGS if has_ids else _OTHER_SPELLINGS | _INDEXES
    named = {at: spellings.get(name, name) for at, name in names.items()}
    if "journal_id" not in named.values():
        named |= {at: "journal_id" for at, name in names.items() if is_id_heading(name)}
    return {at: f"workbook_{name}" if _is_taken(name) else name for at, name in named.items()}


def download_of(headings: set[str]) -> str | None:
    """The flag of the list that has these headings, in snake case."""
    found = (flag for flag, (told_by, _) in DOWNLOADS.items() if told_by <= headings)
    return None if any(map(is_id_heading, headings)) else next(found, None)


def issn_columns(names: list[str]) -> list[str]:
    return [name for name in names if name == "journal_issns" or mentions_issn(name)]


def _is_taken(name: str) -> bool:
    """The workbook's own columns go on to `metrics`, where they must not pose as computed ones."""
    return name in JOURNALS.key or (METRICS.declares(name) and not JOURNALS.declares(name))
