"""How alike two titles are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel

from oca_assets.imports.matching.evidence import words
from oca_assets.imports.sources.values import letters
from oca_assets.sources.titles import plain_title

_PART_WORDS = ("part", "parte", "partie", "teil", "deel", "pt", "часть")
_PART = "|".join(_PART_WORDS)
# What databases add: "[Review] [45 refs]", "[Erratum appears in ...]", "[the original title]".
_NOTE = re.compile(
    rf"(?i)(?<=[\s.\]])\[(?!(?:{_PART})\b|[ivx]+\])([^\[\]]*)\]?[\s.]*$"
    r"|\((?:retracted|withdrawn) [^()]*\)[\s.]*$"
)
_STATUS = re.compile(r"(?i)^(?:retracted|withdrawn)(?: article)?\s*:")
_SHORTEST_TRANSLATION = 25
# An erratum cites its article: "(vol 3, pg 7, 2019)", or "(Nature (2019) 3 (7-9))".
_CITED = re.compile(r"(?i)\((?:vol\.? \w+, (?:pg|artn?)\b|[^()]{3,}\([^()]*\d{4}\),? \d).*")
# A text about another one repeats its title.
_NOTICE = re.compile(
    r"(?i)^\W*(?:(?:authors?|publisher|editorial|invited|a|in)\W+(?:s\W+)?)?"
    r"(?:errat(?:um|a)\b|corrigend|addendum|re\s*:|(?:correction|retraction|reply|response"
    r"|comment(?:s|ary)?|discussion|letter|expression of concern)\s*(?:[:\"“'‘]|(?:to|on|of|note"
    r"|notice|regarding)\b))|\b(?:reply|erratum|corrigendum|rejoinder)\W*$"
    r"|[-:.(]\s*(?:comment|response|correction|discussion)\W*$"
    r"|^\W*(?:corre[çc][ãa]o|correcci[óo]n|fe de erratas?|retrata[çc][ãa]o|retractaci[óo]n|resposta"
    r"|respuesta|r[ée]plica|coment[áa]rios?|r[ée]ponse|rectificatif|berichtigung|korrektur"
    r"|kommentar)(?: (?:[aà]|al|ao|sobre|zu))?\s*:"
    r"|^\W*(?:(?:supplementa(?:ry|l) \w+|data(?:set)?) (?:for|from|to)\s*[:\"“'‘]"
    r"|supplementa(?:ry|l) (?:materials?|information)\b|(?:front cover|cover \w+)\s*:)"
)
_GREEK = str.maketrans(
    {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa", "μ": "mu", "ω": "omega"}
)
_ROMAN = {
    "x" * tens + units: str(10 * tens + value)
    for tens in range(4)
    for value, units in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
    if 10 * tens + value not in (0, 10)  # an x alone is more often a letter
}
# These are numbers only beside the word for a part: "Part B", "segunda parte".
_ORDINALS = {
    word: str(value)
    for value, spellings in enumerate(
        (
            "a one first primeira primera prima premiere erster",
            "b two second segunda seconda seconde deuxieme zweiter",
            "c three third terceira tercera terza troisieme dritter",
            "d four fourth quarta cuarta quatrieme vierter",
        ),
        1,
    )
    for word in spellings.split()
}
# A sign that ends a word can be all that tells two subjects apart: HER2+ and HER2-, C++ and C#.
_SIGNED = re.compile(r"(?<=\w)(?:\++|#|-)(?![\w-])")
_SEQUEL = re.compile(rf"(?:{_PART}|study)?\d|continued$")
_IDEOGRAPH = re.compile("[\u3040-\u9fff]")
_SMALL_WORDS = frozenset({"a", "an", "and", "the", "of", "in", "on", "for", "to", "with", "s"})
_OPPOSITES = re.compile("^(?:hyper|hypo|inter|intra|micro|macro|non|un|in|de|ir|ab|a)")
_SHORTEST_PART = 15


class Likeness(IntEnum):
    OTHER = 0
    ALIKE = 1  # a few words or a number differ, as they do between companion papers
    PART = 2  # one lacks a subtitle, or was cut short
    SAME = 3  # but for spelling


@dataclass(frozen=True, slots=True)
class Title:
    words: tuple[str, ...]
    forms: tuple[str, ...]  # its words run together, and then those of any translation
    is_notice: bool
    signs: tuple[str, ...]

    @property
    def text(self) -> str:
        return self.forms[0] if self.forms else ""

    @property
    def numbers(self) -> set[str]:
        return {word for word in self.words if word.isdigit()}

    @property
    def names_a_section(self) -> bool:
        return _section_words().issuperset(word for word in self.words if not word.isdigit())

    def is_numbered_unlike(self, other: "Title") -> bool:
        """Each has a number that the other lacks, as two parts of a series do."""
        return not (self.numbers <= other.numbers or other.numbers <= self.numbers)


@cache
def _section_words() -> frozenset[str]:
    lines = Path(__file__).with_name("section_words.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in words(line))


def read_title(title: str | None, others: Sequence[str] = ()) -> Title:
    text = _STATUS.sub("", plain_title(title or "")[:1000])
    translations = [_title_words(each) for each in others if letters(each) >= _SHORTEST_PART]
    while (note := _NOTE.search(text)) and words(text[: note.start()]):
        text = text[: note.start()]
        if (
            note[1]
            and letters(note[1]) >= _SHORTEST_TRANSLATION
            and not re.search(r"\d{4}", note[1])
        ):
            translations.append(_title_words(note[1]))
    text, is_erratum = _CITED.subn("", text)
    main = _title_words(text)
    forms = tuple("".join(form) for form in (main, *translations) if form)
    signs = tuple(_SIGNED.findall(text.replace("\N{MINUS SIGN}", "-")))
    return Title(main, forms, bool(is_erratum or _NOTICE.search(text)), signs)


def _title_words(text: str) -> tuple[str, ...]:
    found = words(text if text.isascii() else text.casefold().translate(_GREEK))
    for at in [at for at, word in enumerate(found) if word in _PART_WORDS]:
        if at + 1 < len(found) and found[at + 1] in _ORDINALS:
            found[at + 1] = _ORDINALS[found[at + 1]]
        elif at and len(found[at - 1]) > 1 and found[at - 1] in _ORDINALS:
            found[at - 1] = _ORDINALS[found[at - 1]]
    return tuple(_ROMAN.get(word, word) for word in found)


def compare_titles(a: Title, b: Title) -> Likeness:
    if any(form in b.forms for form in a.forms):
        # Databases drop signs, so only one sign in place of another is a difference.
        if len(a.signs) == len(b.signs) and a.signs != b.signs:
            return Likeness.ALIKE
        return Likeness.SAME if a.is_notice == b.is_notice else Likeness.PART
    short, long = sorted((a.text, b.text), key=len)
    if not short:
        return Likeness.OTHER
    is_alike = fuzz.ratio(short, long, score_cutoff=80) > 0
    if is_alike and a.is_notice == b.is_notice and _differ_in_spelling(a.words, b.words):
        return Likeness.SAME
    if len(short) >= _SHORTEST_PART:
        for end, rest in (
            (long[: len(short)], long[len(short) :]),
            (long[-len(short) :], long[: -len(short)]),
        ):
            if short == end:
                # A lone 1 is more often the mark of a footnote.
                is_sequel = rest != "1" and _SEQUEL.match(rest)
                return Likeness.ALIKE if is_sequel else Likeness.PART
            is_alike = is_alike or fuzz.ratio(short, end, score_cutoff=90) > 0
    return Likeness.ALIKE if is_alike else Likeness.OTHER


def _differ_in_spelling(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """Whether every difference is a slip or a small word, and none another word or number."""
    differences = [["", ""]]
    for step in Indel.opcodes(a, b):
        if step.tag == "equal":
            differences.append(["", ""])
        else:
            differences[-1][0] += " ".join(a[step.src_start : step.src_end]) + " "
            differences[-1][1] += " ".join(b[step.dest_start : step.dest_end]) + " "
    return all(_is_slip(one.split(), other.split()) for one, other in differences)


def _is_slip(a: list[str], b: list[str]) -> bool:
    if _SMALL_WORDS.issuperset(a + b):
        return True
    one, other = "".join(a), "".join(b)
    if one == other:
        return True
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    if _OPPOSITES.sub("", one) in (other, _OPPOSITES.sub("", other)):
        return False
    if _OPPOSITES.sub("", other) == one:
        return False
    length = min(len(one), len(other))
    # One letter for another often makes another word: maternal and paternal, Iran and Iraq.
    is_replaced = len(one) == len(other) and sorted(one) != sorted(other)
    if (is_replaced and (length < 5 or one[0] != other[0])) or _IDEOGRAPH.search(one + other):
        return False
    return OSA.distance(one, other) <= (0 if length < 4 else 1 if length < 8 else 2)
