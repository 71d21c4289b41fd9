"""Whether two ways of writing a name can be the same person's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from oca_assets.schema.import_records import Author
from oca_assets.sources.accents import unaccented

T = TypeVar("T")
Words = tuple[str, ...]

_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_PARTICLES = re.compile(r"^(?:(?:d[aeiou]s?|de[lnr]|l[ae]|v[ao]n) )+")
_MOST_WORDS = 8


def words(text: str, keeping: str = "") -> Words:
    """Without case, accents or punctuation."""
    word = rf"(?:[^\W_]|{re.escape(keeping)})+" if keeping else r"[^\W_]+"
    return tuple(re.findall(word, unaccented(text).casefold()))


@lru_cache(100_000)
def _family_keys(family: str) -> set[str]:
    """Müller is printed as Muller and as Mueller, and da Silva as Silva."""
    spelt_out = unicodedata.normalize("NFC", family).casefold().translate(_SPELT_OUT)
    forms = {" ".join(words(family)), " ".join(words(spelt_out))}
    forms |= {_PARTICLES.sub("", form) for form in forms}
    return {form.replace(" ", "") for form in forms if form}


@lru_cache(100_000)
def _given_words(given: str, family: str) -> Words:
    """Capitals that run together are initials, unless the whole name is in capitals."""
    initials = r"\b[B-DF-HJ-NP-TV-XZ]{2,3}\b" if family.isupper() else r"\b[A-Z]{2,3}\b"
    return words(re.sub(initials, lambda run: " ".join(run[0]), given))


def _readings(author: Author) -> Iterator[tuple[str, str]]:
    """The family and given names. Free text does not say where one ends."""
    if author.family:
        yield author.family, author.given or ""
    elif "," in author.name:
        family, _, given = author.name.partition(",")
        yield family, given
    elif 1 < len(parts := author.name.split()) <= _MOST_WORDS:
        for at in range(1, len(parts)):
            yield " ".join(parts[at:]), " ".join(parts[:at])
        yield " ".join(parts[:-1]), parts[-1]
    else:
        yield author.name, ""


def _agree(one: Words, other: Words) -> bool:
    """An initial agrees with a name that starts with it, and a middle name may be left out."""
    if "".join(one) == "".join(other):
        return True
    return bool(one and other) and all(
        a == b or a == b[0] or b == a[0] for a, b in zip(one, other, strict=False)
    )


class NameIndex(Generic[T]):
    def __init__(self, named: Iterable[tuple[Author, T]]) -> None:
        self._by_family: dict[str, list[tuple[Words, T]]] = defaultdict(list)
        for author, item in named:
            for family, given in _readings(author):
                for key in _family_keys(family):
                    self._by_family[key].append((_given_words(given, family), item))

    def find(self, author: Author) -> set[T]:
        """Everyone who could be this author."""
        return {
            item
            for family, given in _readings(author)
            for key in _family_keys(family)
            for known, item in self._by_family.get(key, ())
            if _agree(_given_words(given, family), known)
        }
