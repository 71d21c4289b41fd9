"""Whether two lists of authors are the same people, however the names are written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from oca_assets.imports.matching.evidence import AGREES, DIFFERS, UNKNOWN, Evidence, words
from oca_assets.schema.import_records import Author

_COMPARED = 12  # databases cut long lists at different lengths
_SHORTEST_MISSPELT = 6  # letters. Wang is not Yang, nor Zhang Chang
_NO_PERSON = re.compile(
    r"(?i)\b(?:anon(?:ymous)?|no authors?|unknown|et al|collaboration|consortium|group|committee"
    r"|investigators|society|association|team|editors?)\b"
)
_PARTICLES = frozenset(
    {"van", "von", "der", "den", "de", "del", "da", "dos", "la", "al", "el", "and", "jr"}
)
_INITIALS = re.compile(r"\b[A-Z]{1,3}\b")


@dataclass(frozen=True, slots=True)
class Names:
    """Words of family names, in order; and those with the given names, which sources mix up."""

    family: tuple[str, ...]
    every: frozenset[str]

    @property
    def first(self) -> str:
        return self.family[0] if self.family else ""


def read_names(authors: Sequence[Author]) -> Names:
    family: list[str] = []
    every: list[str] = []
    for author in authors[:_COMPARED]:
        if _NO_PERSON.search(author.name) and len(author.name) < 80:
            continue
        whole = _name_words(author.name)
        every += whole
        if author.family or "," in author.name:
            family += _name_words(author.family or author.name.partition(",")[0])
        elif len(author.name.split()) <= 4 and not _INITIALS.search(author.name):
            family += whole[-1:]  # "Given Family"
        else:  # "Family G.", or several of those that could not be told apart
            family += whole
    return Names(tuple(family[:_COMPARED]), frozenset(every + family))


def _name_words(name: str) -> list[str]:
    if not name.isupper():
        name = _INITIALS.sub(" ", name)
    found = [word for word in words(re.sub("['’]", "", name)) if len(word) > 1 and word.isalpha()]
    return [word for word in found if word not in _PARTICLES] or found


def compare_names(a: Names, b: Names) -> Evidence:
    if not a.family or not b.family or a.first.isascii() != b.first.isascii():
        return UNKNOWN  # nor can names in two alphabets be compared
    if a.family == b.family:
        return AGREES
    share = max(_share(a, b), _share(b, a))
    has_same_lead = _is_among(a.first, b.family[:2]) or _is_among(b.first, a.family[:2])
    if has_same_lead and share >= 0.5:
        return AGREES
    if share >= 0.75 and (min(len(a.family), len(b.family)) > 1 or a.every == b.every):
        return AGREES  # in another order, or with given and family names swapped
    return UNKNOWN if has_same_lead or share >= 0.5 else DIFFERS


def _share(a: Names, b: Names) -> float:
    """Of the family names in `a`, those that `b` has."""
    return sum(name in b.every or _is_among(name, b.family) for name in a.family) / len(a.family)


def _is_among(name: str, others: Sequence[str]) -> bool:
    # One letter may differ: Müller is also Mueller, and Mller after a wrong encoding.
    if len(name) < _SHORTEST_MISSPELT:
        return name in others
    return extractOne(name, others, scorer=OSA.distance, score_cutoff=1) is not None
