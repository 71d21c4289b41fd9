"""Whether two records are one work, and by which rule."""

from dataclasses import dataclass
from typing import NamedTuple

from oca_assets.imports.matching.authors import compare_names
from oca_assets.imports.matching.citations import Citation
from oca_assets.imports.matching.evidence import AGREES, DIFFERS, UNKNOWN, Evidence, equality
from oca_assets.imports.matching.places import compare_journals, compare_pages
from oca_assets.imports.matching.titles import Likeness, compare_titles

# From the surest down, which is the order in which they join records.
FIRM_RULES = ("decision", "same_id", "doi_and_title", "title_and_pages", "doi_and_authors")
# These rest on what a record leaves unsaid, so one record can meet them with two different works.
LOOSE_RULES = ("doi_and_generic_title", "authors_and_pages", "title_and_authors", "title_and_year")
IDENTICAL = "identical"
RULES = (*FIRM_RULES, *LOOSE_RULES, IDENTICAL)

_FIRST_YEAR = 1900
_LONG_TITLE = 30  # letters
_LONGER_THAN_AN_ABSTRACT = 3  # pages
_OPENING_PAGES = 10


class Verdict(NamedTuple):
    """With neither, they are different works."""

    rule: str | None = None
    doubt: str | None = None


@dataclass(slots=True)
class Comparison:
    title: Likeness
    authors: Evidence
    doi: Evidence
    journal: Evidence
    volume: Evidence
    issue: Evidence
    pages: Evidence
    kind: Evidence
    years_apart: int | None
    # A journal's name is also translated, or replaced by that of a meeting that it prints.
    may_be_renamed: bool

    @property
    def is_of_one_time(self) -> bool:
        """Early access puts a work in the year before its issue."""
        return (self.years_apart or 0) <= 1

    @property
    def is_in_one_issue(self) -> bool:
        return self.journal is self.volume is self.issue is AGREES

    @property
    def is_elsewhere(self) -> bool:
        """They were published in different places or at different times."""
        if self.pages is AGREES:
            return self.volume is DIFFERS and (self.journal is DIFFERS or bool(self.years_apart))
        return (
            DIFFERS in (self.pages, self.volume, self.issue)
            or (self.journal is DIFFERS and not self.may_be_renamed)
            or not (self.is_of_one_time or self.is_in_one_issue)  # or else the year is a slip
        )


def compare(a: Citation, b: Citation, title: Likeness) -> Comparison:
    return Comparison(
        title,
        compare_names(a.names, b.names),
        _overlap(a.dois, b.dois),
        compare_journals(a.place, b.place),
        equality(a.place.volume, b.place.volume),
        equality(a.place.issue, b.place.issue),
        compare_pages(a.place, b.place),
        _overlap(a.kinds, b.kinds),
        abs(a.year - b.year) if a.year and b.year else None,
        # Many journals have a volume 1, or number their volumes by the year.
        a.year == b.year and 2 < a.place.volume == b.place.volume < _FIRST_YEAR,
    )


def _overlap(a: frozenset[str], b: frozenset[str]) -> Evidence:
    if not a or not b:
        return UNKNOWN
    return DIFFERS if a.isdisjoint(b) else AGREES


def contradict(a: Citation, b: Citation) -> bool:
    """Whether they say that they are different works, whatever a third record has of both."""
    fields = compare(a, b, Likeness.SAME)
    if fields.doi is AGREES:
        return DIFFERS in (fields.authors, fields.pages)
    is_other_kind = fields.kind is DIFFERS and fields.pages is not AGREES
    return DIFFERS in (fields.doi, fields.authors) or fields.is_elsewhere or is_other_kind


def judge(a: Citation, b: Citation) -> Verdict:
    if not a.ids.isdisjoint(b.ids):
        return Verdict("same_id")
    title = compare_titles(a.title, b.title)
    is_telling = title > Likeness.OTHER or not (a.has_shared_doi or b.has_shared_doi)
    if is_telling and not a.dois.isdisjoint(b.dois):
        return _with_one_doi(a, b, compare(a, b, title))
    if _are_plainly_apart(a, b, title):
        return Verdict()
    fields = compare(a, b, title)
    if fields.authors is DIFFERS and (fields.pages is not AGREES or title < Likeness.SAME):
        return Verdict()
    verdict = _at_one_page(a, b, fields) if fields.pages is AGREES else _by_title(a, b, fields)
    if fields.doi is DIFFERS and verdict != Verdict():
        is_close = verdict.rule and title >= Likeness.PART
        return Verdict(doubt="their DOIs differ" if is_close else None)
    if verdict == Verdict() and (a.is_item or b.is_item) and _may_be_held(a, b, fields):
        return Verdict(doubt="the same title and authors, but the years or the places differ")
    return verdict


def _may_be_held(a: Citation, b: Citation, fields: Comparison) -> bool:
    """People type an item's year and journal by hand, and a miss deposits the work again."""
    is_one_title = fields.title >= Likeness.PART and a.title.is_notice == b.title.is_notice
    is_telling = is_one_title and not (a.has_generic_title or b.has_generic_title)
    return is_telling and fields.authors is AGREES and DIFFERS not in (fields.doi, fields.pages)


def _are_plainly_apart(a: Citation, b: Citation, title: Likeness) -> bool:
    """Most pairs end here, before their authors and journals are compared."""
    if (a.has_generic_title or b.has_generic_title) and _overlap(a.dois, b.dois) is DIFFERS:
        return True
    if compare_pages(a.place, b.place) is AGREES:
        return False
    return title is Likeness.OTHER or equality(a.place.volume, b.place.volume) is DIFFERS


def _with_one_doi(a: Citation, b: Citation, fields: Comparison) -> Verdict:
    """A DOI can be a whole supplement's, a book's, or that of a letter and its reply."""
    is_shared = a.has_shared_doi or b.has_shared_doi
    is_brief = is_shared or a.place.is_supplement or b.place.is_supplement
    disagree = DIFFERS in (fields.authors, fields.pages)
    if fields.title >= Likeness.PART:
        if a.has_generic_title and b.has_generic_title:
            if disagree or not fields.is_of_one_time:
                return Verdict()
            if not is_shared or AGREES in (fields.authors, fields.pages):
                return Verdict("doi_and_generic_title")
            return Verdict()
        if fields.authors is DIFFERS and (is_brief or fields.pages is DIFFERS):
            return Verdict()
        if fields.title is Likeness.SAME and fields.authors is not DIFFERS:
            return Verdict("doi_and_title")
        if a.title.is_notice != b.title.is_notice:
            if fields.authors is AGREES and fields.pages is AGREES:
                return Verdict("doi_and_title")
            return Verdict(doubt="one DOI, but one may be a reply or a correction")
        if not disagree or (fields.title is Likeness.SAME and fields.pages is AGREES):
            return Verdict("doi_and_title")
        return Verdict(doubt="one DOI and title, but the authors or pages differ")
    if disagree:
        return Verdict()
    if fields.authors is AGREES and not _are_of_a_series(a, b, fields):
        is_whole_paper = fields.pages is AGREES and _is_long(a, b)
        has_no_title = not a.title.text or not b.title.text
        if is_whole_paper or (has_no_title and not is_brief):
            return Verdict("doi_and_authors")
        if fields.title is Likeness.ALIKE and not is_brief and a.title.numbers == b.title.numbers:
            return Verdict("doi_and_authors")
    if is_shared and fields.authors is not AGREES:
        return Verdict()
    return Verdict(doubt="one DOI, but the titles differ")


def _at_one_page(a: Citation, b: Citation, fields: Comparison) -> Verdict:
    """They start on the same page, which several abstracts or letters can do."""
    if fields.is_elsewhere:
        return Verdict()
    is_generic = a.has_generic_title or b.has_generic_title
    if fields.volume is not AGREES and (fields.journal is DIFFERS or not fields.is_of_one_time):
        is_close = fields.title is Likeness.SAME and fields.authors is AGREES and not is_generic
        if is_close and fields.is_of_one_time and _is_long(a, b):
            return Verdict("title_and_pages")
        return _by_title(a, b, fields)
    if fields.title >= Likeness.PART and is_generic:
        return _generic_at_one_page(a, fields)
    if _open_two_issues(a, b, fields):
        is_close = fields.title >= Likeness.PART
        return Verdict(doubt="one title and page, but the issues differ" if is_close else None)
    if fields.authors is DIFFERS:
        if _is_long(a, b) and fields.volume is AGREES:
            return Verdict("title_and_pages")
        return Verdict(doubt="one title and page, but the authors differ")
    is_placed = fields.authors is AGREES or fields.volume is fields.journal is AGREES
    is_shortened = fields.title is Likeness.PART and a.title.is_notice == b.title.is_notice
    if fields.title is Likeness.SAME or (is_shortened and is_placed):
        return Verdict("title_and_pages")
    return _retitled(a, b, fields) if fields.authors is AGREES else Verdict()


def _open_two_issues(a: Citation, b: Citation, fields: Comparison) -> bool:
    """Where each issue counts its pages from 1, a column has the same page every time."""
    is_supplement = a.place.is_supplement or b.place.is_supplement  # whose number sources mix up
    return fields.issue is DIFFERS and a.place.start <= _OPENING_PAGES and not is_supplement


def _are_of_a_series(a: Citation, b: Citation, fields: Comparison) -> bool:
    return fields.title is Likeness.ALIKE and a.title.is_numbered_unlike(b.title)


def _generic_at_one_page(a: Citation, fields: Comparison) -> Verdict:
    if not fields.is_of_one_time or DIFFERS in (fields.issue, fields.journal, fields.authors):
        return Verdict()
    # Some journals start every issue on page 1, and with an editorial.
    is_one_page = fields.issue is AGREES or a.place.start > 1
    if fields.authors is AGREES and (is_one_page or fields.volume is AGREES):
        return Verdict("authors_and_pages")
    if fields.journal is fields.volume is AGREES and is_one_page:
        return Verdict("title_and_year")
    return Verdict()


def _retitled(a: Citation, b: Citation, fields: Comparison) -> Verdict:
    """The same authors start on one page under two titles, of which one may be a translation."""
    if _are_of_a_series(a, b, fields):
        return Verdict(doubt="the same authors and page, but the titles' numbers differ")
    is_alike = fields.title > Likeness.OTHER
    if fields.volume is AGREES and fields.is_of_one_time and _is_long(a, b) and a.place.start > 1:
        is_one_issue = fields.journal is AGREES and fields.issue is not DIFFERS
        if is_alike or (is_one_issue and a.title.text and b.title.text):
            return Verdict("authors_and_pages")
        if is_one_issue:
            return Verdict(doubt="the same authors and pages, but one has no title")
    return Verdict(doubt="the same authors and page, but the titles differ" if is_alike else None)


def _by_title(a: Citation, b: Citation, fields: Comparison) -> Verdict:
    """Neither a DOI nor a page confirms them, so nothing may speak against it."""
    if fields.title is Likeness.OTHER or a.title.is_notice != b.title.is_notice:
        return Verdict()
    if fields.title is Likeness.ALIKE:
        is_close = fields.authors is AGREES and fields.years_apart == 0 and not fields.is_elsewhere
        is_close = is_close and a.title.numbers == b.title.numbers
        return Verdict(doubt="the same authors, but the titles differ" if is_close else None)
    if a.has_generic_title or b.has_generic_title:
        if fields.authors is not AGREES or fields.is_elsewhere or fields.years_apart:
            return Verdict()
        is_telling = fields.title is Likeness.SAME and len(a.title.text) >= _LONG_TITLE
        if is_telling and fields.is_in_one_issue:
            return Verdict("title_and_authors")
        return Verdict(doubt="the same authors and year, but the title is generic")
    if fields.is_elsewhere:
        is_one_volume = fields.journal is AGREES and fields.volume is not DIFFERS
        if fields.authors is AGREES and fields.years_apart == 0:
            if is_one_volume and (fields.pages is not DIFFERS or fields.issue is not DIFFERS):
                return Verdict(doubt="the same title and authors, but the issues or pages differ")
            if fields.pages is not DIFFERS and fields.volume is not DIFFERS:
                return Verdict(doubt="the same title and authors, but the journals differ")
        return Verdict()
    if fields.kind is DIFFERS and fields.journal is not AGREES:
        return Verdict(doubt="the same title, but they are different kinds of work")
    is_one_volume = fields.journal is fields.volume is AGREES
    if fields.authors is AGREES:
        if fields.title is Likeness.PART and not is_one_volume:
            return Verdict(doubt="the same authors, but one title is longer")
        if fields.years_apart and fields.journal is not AGREES:
            return Verdict(doubt="the same title and authors, but the years differ")
        return Verdict("title_and_authors")
    if fields.title is Likeness.PART:
        return Verdict()
    lacks_authors = not (a.names.family and b.names.family)
    is_telling = len(a.title.text) >= _LONG_TITLE
    if fields.years_apart == 0 and (
        (is_telling and (lacks_authors or is_one_volume))
        or (lacks_authors and fields.is_in_one_issue)
    ):
        return Verdict("title_and_year")
    return Verdict(doubt="the same title, and too little else to go by")


def _is_long(a: Citation, b: Citation) -> bool:
    """Both fill the same several pages, or one article number: there is no room for two works."""
    if a.place.article_number and b.place.article_number:
        return True
    return a.place.length == b.place.length >= _LONGER_THAN_AN_ABSTRACT
