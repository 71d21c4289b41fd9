"""Whether two ways of writing a name can be the same person's.

Sources part one name at different places: "Rascunho, Davi dos Testes" is "dos Testes Rascunho,
Davi". So a name is read as its words in spoken order, and two names are laid side by side.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, IntEnum
from functools import lru_cache
from itertools import pairwise, product
from typing import Generic, NamedTuple, TypeVar

from oca_assets.schema.import_records import Author
from oca_assets.sources.accents import unaccented

T = TypeVar("T")

_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_PARTICLES = re.compile(r"d[aeiou]s?|de[lnr]|dell[ao]|l[aeo]s?|v[ao]n|te[nr]?|al|el|[yei]")
_SUFFIXES = {"jr": "junior", "sr": "senior", "2nd": "ii", "3rd": "iii"} | {
    word: word for word in ("junior", "senior", "ii", "iii", "iv", "filho", "neto", "sobrinho")
}
_MOST_WORDS = 8


class Fit(IntEnum):
    NONE = 0
    WEAK = 1  # enough to ask about
    PARTLY = 2  # a middle name is in use, or there is a surname more
    WHOLE = 3


class _Role(Enum):
    GIVEN, SURNAME, PARTICLE, SUFFIX = range(4)


class _Word(NamedTuple):
    text: str
    role: _Role


class _Reading(NamedTuple):
    words: tuple[_Word, ...]
    at_best: Fit = Fit.WHOLE
    is_guess: bool = False  # of where the surnames are, which an initial cannot confirm
    is_compound: bool = False  # Jean-Pierre does not go by Pierre


Pairs = tuple[tuple[int, int], ...]


def words(text: str, keeping: str = "") -> tuple[str, ...]:
    """Without case, accents or punctuation."""
    word = rf"(?:[^\W_]|{re.escape(keeping)})+" if keeping else r"[^\W_]+"
    return tuple(re.findall(word, unaccented(text).casefold()))


def fit(printed: Author, known: Author) -> Fit:
    """`known` is the fuller name, such as that of the staff file."""
    pairs = product(_readings_of(printed), _readings_of(known))
    return max((_fit(one, other) for one, other in pairs), default=Fit.NONE)


def has_given_name(author: Author) -> bool:
    """Whether it has more than initials."""
    return any(
        word.role is _Role.GIVEN and len(word.text) > 1
        for reading in _readings_of(author)[:1]
        for word in reading.words
    )


class NameIndex(Generic[T]):
    """`is_fuller` says that its names are fuller than those that are looked up."""

    def __init__(self, named: Iterable[tuple[Author, T]], is_fuller: bool = False) -> None:
        self._named, self._is_fuller = list(named), is_fuller
        self._by_word: dict[str, list[int]] = defaultdict(list)
        for number, (author, _) in enumerate(self._named):
            for key in _keys(author):
                self._by_word[key].append(number)

    def fits(self, author: Author) -> dict[T, Fit]:
        """Everyone who could be this author."""
        found: dict[T, Fit] = {}
        near = {number for key in _keys(author) for number in self._by_word.get(key, ())}
        for known, item in map(self._named.__getitem__, sorted(near)):
            reverse = Fit.NONE if self._is_fuller else fit(known, author)
            if best := max(fit(author, known), reverse, found.get(item, Fit.NONE)):
                found[item] = best
        return found


def best_of(fits: dict[T, Fit], at_least: Fit = Fit.WEAK) -> list[T]:
    best = max([at_least, *fits.values()])
    return [item for item, each in fits.items() if each == best]


def _keys(author: Author) -> set[str]:
    keys = set()
    for reading in _readings_of(author):
        family = [word for word in reading.words if word.role is not _Role.GIVEN]
        keys |= {word.text for word in family if word.role is not _Role.PARTICLE}
        keys |= {"".join(word.text for word in family)}
        keys |= {"".join(word.text for word in family if word.role is _Role.SURNAME)}
        keys |= {word.text for word in reading.words[1:] if len(word.text) > 3}
    return keys - {""}


def _readings_of(author: Author) -> tuple[_Reading, ...]:
    if author.family:
        return _readings(author.family, author.given or "")
    family, comma, given = author.name.partition(",")
    return _readings(family, given) if comma else _free_readings(author.name)


@lru_cache(100_000)
def _readings(family: str, given: str) -> tuple[_Reading, ...]:
    found = list(_spellings(family, given))
    # Li, Yang is seldom Yang, Li, nor García López a López García. But sources do swap them.
    has_suffix = not _SUFFIXES.keys().isdisjoint(words(family))
    swapped = [] if has_suffix else [*_spellings(" ".join(reversed(family.split())), given)]
    swapped += _spellings(given, family) if len(max(words(given), key=len, default="")) > 1 else ()
    return (*found, *(each._replace(at_best=Fit.WEAK) for each in swapped if each not in found))


@lru_cache(100_000)
def _free_readings(name: str) -> tuple[_Reading, ...]:
    """Free text does not say where the surnames are, nor whether they come first."""
    parts = name.split()
    if not 1 < len(parts) <= _MOST_WORDS:
        return tuple(_spellings(name, ""))
    end = len(parts) - (1 if len(parts) > 2 and "".join(words(parts[-1])) in _SUFFIXES else 0)
    ways = [(parts[at:], parts[:at]) for at in range(end - 1, 0, -1)]
    ways += [(parts[:at], parts[at:]) for at in range(1, len(parts))]
    return tuple(
        reading._replace(is_guess=number > 0)
        for number, (family, given) in enumerate(ways)
        for reading in _spellings(" ".join(family), " ".join(given))
    )


def _spellings(family: str, given: str) -> Iterator[_Reading]:
    """Müller is printed as Muller and as Mueller."""
    suffix = re.search(r"(?i)^\s*(?:jr|sr|ii+|iv)\.?\s*,|(?<=\S)[, ]+(?:jr|sr|iii?|iv)\.?$", given)
    if suffix:
        family, given = f"{family} {suffix[0]}", given.replace(suffix[0], "")
    # Capitals that run together are initials, unless the whole name is in capitals.
    initials = r"\b[B-DF-HJ-NP-TV-XZ]{2,4}\b" if family.isupper() else r"\b[A-Z]{2,3}\b|\b[A-Z]{4}$"
    given = re.sub(r" [yei]\b(?!\.)", "", given) if not given.islower() else given
    given = re.sub(initials, lambda run: run[0] if _is_spoken(run[0]) else " ".join(run[0]), given)
    plain = tuple(unicodedata.normalize("NFC", re.sub("['’]", "", p)) for p in (family, given))
    spelt_out = tuple(part.casefold().translate(_SPELT_OUT) for part in plain)
    for surnames, names in dict.fromkeys((words(f), words(g)) for f, g in (plain, spelt_out)):
        yield _Reading(_roles(surnames, names), is_compound=bool(re.match(r"\s*\w+-\w", given)))


def _is_spoken(capitals: str) -> bool:
    return len(capitals) > 3 and bool(re.search("[AEIOU]", capitals[1:3]))


def _roles(surnames: Sequence[str], names: Sequence[str]) -> tuple[_Word, ...]:
    def given(at: int, text: str) -> _Word:
        if at and text in _SUFFIXES:
            return _Word(_SUFFIXES[text], _Role.SUFFIX)
        is_particle = at and len(text) > 1 and _PARTICLES.fullmatch(text)
        return _Word(text, _Role.PARTICLE if is_particle else _Role.GIVEN)

    def surname(at: int, text: str) -> _Word:
        if at and text in _SUFFIXES:
            return _Word(_SUFFIXES[text], _Role.SUFFIX)
        is_particle = at < len(surnames) - 1 and _PARTICLES.fullmatch(text)
        return _Word(_SUFFIXES.get(text, text), _Role.PARTICLE if is_particle else _Role.SURNAME)

    spoken = [given(*each) for each in enumerate(names[:_MOST_WORDS])]
    spoken += [surname(*each) for each in enumerate(surnames[:_MOST_WORDS])]
    return tuple(sorted(spoken, key=lambda word: word.role is _Role.SUFFIX))


@lru_cache(500_000)
def _fit(printed: _Reading, known: _Reading) -> Fit:
    ours, theirs = _joined(printed.words, known.words), _joined(known.words, printed.words)
    best = Fit.WHOLE if ours == theirs else Fit.NONE
    for pairs in () if best else _alignments(ours, theirs):
        is_guess, is_compound = printed.is_guess or known.is_guess, known.is_compound
        best = max(best, _grade(ours, theirs, pairs, is_guess, is_compound))
    return min(best, printed.at_best, known.at_best)


def _joined(name: tuple[_Word, ...], other: tuple[_Word, ...]) -> tuple[_Word, ...]:
    """Xiao Ming as one word beside Xiaoming, and van der Berg beside Vanderberg."""
    texts = {word.text for word in other}
    for start, count in product(range(len(name)), (4, 3, 2)):
        run = name[start : start + count]
        text = "".join(word.text for word in run)
        if len(run) == count and text in texts:
            return _joined(
                (*name[:start], _Word(text, run[-1].role), *name[start + count :]), other
            )
    return name


def _alignments(a: Sequence[_Word], b: Sequence[_Word], i: int = 0, j: int = 0) -> Iterator[Pairs]:
    """The ways to pair their words in order. An initial pairs with a word that starts with it."""
    yield ()
    for m, n in product(range(i, len(a)), range(j, len(b))):
        if a[m].text in (b[n].text, b[n].text[0]) or b[n].text == a[m].text[0]:
            yield from (((m, n), *rest) for rest in _alignments(a, b, m + 1, n + 1))


def _grade(
    a: Sequence[_Word], b: Sequence[_Word], pairs: Pairs, is_guess: bool, is_compound: bool
) -> Fit:
    given = [(m, n) for m, n in pairs if a[m].role is b[n].role is _Role.GIVEN]
    surnames = [n for m, n in pairs if a[m].role is _Role.SURNAME and a[m].text == b[n].text]
    if not given or not surnames or given[0] != pairs[0] or surnames[-1] <= given[0][1]:
        return Fit.NONE
    extra, lacking = set[_Role](), set[_Role]()
    for (m, n), (next_m, next_n) in pairwise(((-1, -1), *pairs, (len(a), len(b)))):
        ours, theirs = (
            {word.role for word in gap} for gap in (a[m + 1 : next_m], b[n + 1 : next_n])
        )
        names = {_Role.GIVEN, _Role.SURNAME}
        if (ours & names and theirs & names) or _Role.SUFFIX in ours & theirs:
            return Fit.NONE  # each has another word in the same place
        extra, lacking = extra | ours, lacking | theirs
    if _Role.SURNAME in extra & lacking:
        return Fit.NONE
    m, n = given[0]
    is_spelt = any(a[m].text == b[n].text and len(a[m].text) > 1 for m, n in given)
    if (is_guess and not is_spelt) or all(b[n].role is _Role.GIVEN for n in surnames):
        return Fit.WEAK
    if m or n:  # it goes by a later name
        leads_with_name = any(len(word.text) > 1 for word in a[:m])
        is_unsure = leads_with_name or is_compound or is_guess
        return Fit.PARTLY if is_spelt and not is_unsure else Fit.WEAK
    if _Role.SURNAME in extra:
        return Fit.PARTLY if is_spelt else Fit.WEAK
    return Fit.PARTLY if _Role.SUFFIX in extra else Fit.WHOLE
