"""The DOIs, work ids and PIDs in text that people have pasted."""

import re
from urllib.parse import unquote

# The forms that one work may have been meant by, the most literal first. Each is a kind and a text.
Readings = list[tuple[str, str]]

_DOI = r"10\.[0-9]+(?:\.[0-9]+)*/"
# A DOI runs to a space, or to the punctuation before the next one.
_DOIS = re.compile(
    rf"(?<![0-9])(?<![0-9]\.){_DOI} ?"
    rf"(?:(?![,;|(\[\"']+(?:[\w:/.]*doi\.org/|doi:)?{_DOI})\S)+",
    re.IGNORECASE,
)
_CLOSING = ".,;:!?\"'’”»>]}|"
_AFTER_A_DOI = re.compile(r"[?#&].*|(?:/(?:full|abstract|pdf|epdf|html|meta)|\.pdf|/)$")
_OTHER_IDS = {
    "work": re.compile(r"(?i)(?:openalex\.org/(?:works/)?|openalex:)?W([0-9]{1,18})"),
    "pid": re.compile(r"(?i)(S[0-9]{4}-[0-9]{3}[0-9X][0-9]{13})(?::\w+)?|scielo:([^:]+)(?::\w+)?"),
}
_IN_A_URL = re.compile(r"(?i)openalex\.org/(?:works/)?W[0-9]+|S[0-9]{4}-[0-9]{3}[0-9X][0-9]{13}")
_NUMBERED = re.compile(r"^(?:[-*•]|\[?[0-9]+[.)\]])\s+")


def ids_in(text: str) -> list[Readings]:
    """Those of each work that the text names. A reference that has a DOI names only that."""
    if dois := _written_dois(text):
        # A DOI that stands alone may have been broken by a space.
        whole = [text] if len(dois) == 1 and 1 < len(text.split()) <= 3 else []
        return [[("doi", form) for form in dict.fromkeys([*whole, *_forms(doi)])] for doi in dois]
    words = _IN_A_URL.findall(text) or re.findall(r"[^\s,;|\"']+", _NUMBERED.sub("", text))
    found = [_other_id(word.rstrip(_CLOSING)) for word in words]
    # In a sentence, "W3" is no id.
    return found if all(found) else []


def dois_in(text: str) -> list[str]:
    """Where no data can tell where a DOI ends: without the sentence or the link around it."""
    dois = [re.split(r"[,;](?=https?:|PMID)", doi)[0] for doi in _written_dois(text)]
    return [_bare(re.split(r"[?&]", doi)[0] if "://" in text else doi) for doi in dois]


def _written_dois(text: str) -> list[str]:
    return _DOIS.findall(unquote(text) if re.search("(?i)%2F", text) else text)


def _bare(doi: str) -> str:
    while doi[-1] in _CLOSING or (doi[-1] == ")" and doi.count(")") > doi.count("(")):
        doi = doi[:-1]
    return doi


def _forms(doi: str) -> list[str]:
    """A DOI can end in nearly anything, so only the data can tell where one ends."""
    bare = _bare(doi)
    return [doi, bare, _AFTER_A_DOI.sub("", bare), re.split("[,;]", bare)[0]]


def _other_id(word: str) -> Readings:
    return [
        (kind, match[match.lastindex or 1].upper())
        for kind, pattern in _OTHER_IDS.items()
        if (match := pattern.fullmatch(word))
    ]
