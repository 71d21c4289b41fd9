"""COAR's resource types, by which DSpace-CRIS chooses the inputs that its forms show."""

from oca_assets.core.text import suggestion

# By DSpace-CRIS's vocabulary. The labels and codes are those of COAR Resource Types 3.
VOCABULARIES = {
    "publication-coar-types": {
        "journal article": "c_6501",
        "research article": "c_2df8fbb1",
        "review article": "c_dcae04bc",
        "data paper": "c_beb9",
        "editorial": "c_b239",
        "letter to the editor": "c_545b",
        "book": "c_2f33",
        "book part": "c_3248",
        "book review": "c_ba08",
        "conference paper": "c_5794",
        "conference poster": "c_6670",
        "conference presentation": "R60J-J5BD",
        "preprint": "c_816b",
        "working paper": "c_8042",
        "report": "c_93fc",
        "thesis": "c_46ec",
        "doctoral thesis": "c_db06",
        "master thesis": "c_bdcc",
        "other": "c_1843",
    },
    "product-coar-types": {"dataset": "c_ddb1", "software": "c_5ce6"},
}
_CODES = {label: code for codes in VOCABULARIES.values() for label, code in codes.items()}
_OTHER_WORDS = {
    "article": "journal article",
    "review": "review article",
    "book chapter": "book part",
    "chapter": "book part",
    "proceedings paper": "conference paper",
    "poster": "conference poster",
}


def usual_code(name: str) -> str | None:
    return _CODES.get(_OTHER_WORDS.get(name.casefold(), name.casefold()))


def checked_code(typed: str) -> str:
    """From a label, a code or COAR's URL."""
    bare = typed.rpartition("/")[2]
    if code := usual_code(typed) or (bare if bare in _CODES.values() else None):
        return code
    raise ValueError(f"{typed} is not a COAR type that is known; {suggestion(typed, _CODES)}")
