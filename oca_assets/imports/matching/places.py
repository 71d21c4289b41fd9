"""Where a work was published: its journal, volume, issue and pages."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz

from oca_assets.imports.matching.evidence import AGREES, DIFFERS, UNKNOWN, Evidence, words
from oca_assets.schema.import_records import Record
from oca_assets.sources.titles import plain_title

_NUMBER = re.compile(r"[0-9]{1,18}")
_MONTH = re.compile(r"(?i)\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)")
_PAGE_COUNT = re.compile(r"(?i)\d\s*(?:pp?|pages)\b\.?$")
_SMALL_WORDS = frozenset(
    {"the", "of", "and", "for", "in", "on", "de", "la", "et", "und", "fur", "der", "da", "do", "y"}
)
# "Brain: a journal of neurology", "Cardiology (Basel)", "Circulation. Conference: ..."
_AFTER_NAME = re.compile(r"(?i)\s*(?:[:(\[=]| - | / |\. ?conference\b)")
_MEETING = re.compile(r"(?i)conference|proceedings|symposium|congress|workshop|meeting")
_ACRONYM = re.compile(r"\b[A-Z]{3,}\b")
_PUBLISHERS = frozenset({"ACM", "IEEE", "SPIE"})
_NO_FIRST_PAGE = re.compile(r"^[^0-9]*[A-Za-z]\s*-\s*[0-9]+$")
_MOST_ISSUES = 53  # in a volume. A higher one is often an article's number in the wrong field


@dataclass(frozen=True, slots=True)
class Place:
    journal: str
    issns: frozenset[str]
    volume: int
    issue: int
    first_page: int  # 0, here as elsewhere, is unknown
    last_page: int
    article_number: int
    is_supplement: bool

    @property
    def start(self) -> int:
        return self.article_number or self.first_page

    @property
    def length(self) -> int:
        return self.last_page - self.first_page + 1 if self.last_page else 0


def read_place(record: Record) -> Place:
    first, last = _page_range(record.pages or "")
    issue = _first_number(record.issue)
    return Place(
        record.journal or "",
        frozenset(issn.replace("-", "").upper() for issn in record.issns),
        _first_number(record.volume),
        issue if issue <= _MOST_ISSUES else 0,
        first,
        last,
        _first_number(record.article_number),
        "sup" in f"{record.volume} {record.issue}".lower(),
    )


def _first_number(text: str | None) -> int:
    found = text and not _MONTH.search(text) and _NUMBER.search(text)
    return int(found[0]) if found else 0


def _page_range(text: str) -> tuple[int, int]:
    # A spreadsheet turns pages 1-10 into "01-Oct", a thesis has "94 p", and Ovid writes "Suppl-29".
    if _MONTH.search(text) or _PAGE_COUNT.search(text) or _NO_FIRST_PAGE.search(text):
        return 0, 0
    first, last, *_ = *_NUMBER.findall(text), "", ""
    if last:
        last = first[: max(0, len(first) - len(last))] + last  # 1260-70
    start, end = int(first or 0), int(last or 0)
    return (0, 0) if 0 < end < start else (start, end)


def compare_pages(a: Place, b: Place) -> Evidence:
    if not a.start or not b.start:
        return UNKNOWN
    if a.article_number and b.article_number:
        return AGREES if a.article_number == b.article_number else DIFFERS
    if a.first_page == b.first_page == 1 and a.last_page and b.last_page:
        return AGREES if a.last_page == b.last_page else UNKNOWN
    if {a.start, a.first_page} & {b.start, b.first_page} - {0}:
        return AGREES
    # A paper that is online before its issue, or has an article number, counts its pages from 1.
    if any(p.first_page == 1 and p.last_page > 1 for p in (a, b)):
        is_bound = a.volume and b.volume and a.length and b.length
        return DIFFERS if is_bound and abs(a.length - b.length) > 1 else UNKNOWN
    if any(p.first_page <= q.first_page <= p.last_page for p, q in ((a, b), (b, a))):
        return UNKNOWN  # they overlap: a slip in one, or a neighbour that starts on its last page
    return DIFFERS


def compare_journals(a: Place, b: Place) -> Evidence:
    if a.issns & b.issns:
        return AGREES
    if not a.journal or not b.journal:
        return UNKNOWN
    return _compare_names(a.journal, b.journal)


@lru_cache(100_000)
def _compare_names(a: str, b: str) -> Evidence:
    if any(_is_same_name(one, other) for one in _names(a) for other in _names(b)):
        return AGREES
    return UNKNOWN if _may_be_one_meeting(a, b) or _may_be_one_meeting(b, a) else DIFFERS


def _may_be_one_meeting(a: str, b: str) -> bool:
    """Each source words a conference's name in its own way, around its subject or its acronym."""
    if not (_MEETING.search(a) and _MEETING.search(b)):
        return False
    ours, theirs = (
        [word for word in words(name) if word.isalpha() and word not in _SMALL_WORDS]
        for name in (a, b)
    )
    initials = "".join(word[0] for word in theirs)
    acronyms = set() if a.isupper() else set(_ACRONYM.findall(a)) - _PUBLISHERS
    if any(acronym.lower() in theirs or acronym.lower() in initials for acronym in acronyms):
        return True
    subject = {word for word in ours if not _MEETING.match(word)} - {"international", "annual"}
    return len(subject) > 1 and len(subject.intersection(theirs)) >= 0.8 * len(subject)


@lru_cache(100_000)
def _names(journal: str) -> tuple[tuple[str, ...], ...]:
    whole = plain_title(journal)
    return tuple(
        name
        for text in {whole, _AFTER_NAME.split(whole)[0]}
        if (name := tuple(word for word in words(text) if word not in _SMALL_WORDS))
    )


def _is_same_name(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    if len(a) == len(b):
        return all(map(_is_same_word, a, b))
    short, long = sorted((a, b), key=len)
    return "".join(short) in ("".join(long), "".join(word[0] for word in long))  # BMJ


def _is_same_word(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    letters = iter(long)
    is_abbreviation = short[0] == long[0] and all(letter in letters for letter in short)  # Natl
    return is_abbreviation or fuzz.ratio(a, b) >= 85
