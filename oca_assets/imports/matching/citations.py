"""Records in the form in which they compare."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from oca_assets.imports.matching.authors import Names, read_names
from oca_assets.imports.matching.places import Place, read_place
from oca_assets.imports.matching.titles import Title, read_title
from oca_assets.imports.sources.values import letters
from oca_assets.linking.titles import is_stock_title
from oca_assets.schema.import_records import Record

# Their ids are a file's own numbering, or made from the record, so two files can share one.
SOURCES_WITHOUT_IDS = ("csv", "ris", "bibtex")
# Kinds of work that often have the title and authors of an article. Sources name them freely.
_KINDS = {
    "preprint": re.compile("preprint|posted.content|working.?paper"),
    "thesis": re.compile("thesis|dissertation"),
    "dataset": re.compile(r"data.?set"),
    "software": re.compile("^software$"),
    "presentation": re.compile("poster|presentation|lecture"),
    "notice": re.compile("errat|correction|retraction"),
    "conference": re.compile("conference|proceeding|^conf$|^cpaper$"),
    "article": re.compile("article|^jour$"),
}
_RECURS_IN = 3  # years of one journal
_RECURS_UNDER = 4  # DOIs
_SHARED_BY = 3  # titles


@dataclass(slots=True)
class Citation:
    title: Title
    names: Names
    year: int
    place: Place
    doi: str
    ids: frozenset[str]  # that a database gave to this work alone
    dois: frozenset[str]  # with that of all its versions
    kinds: frozenset[str]
    is_item: bool  # of the repository
    has_generic_title: bool = False
    has_shared_doi: bool = False  # as of a supplement, or a book

    def order(self) -> tuple[object, ...]:
        """Puts likely duplicates side by side."""
        place = self.place
        return self.title.text, self.names.first, self.year, place.volume, place.start, self.doi


def read_citations(records: Sequence[Record]) -> list[Citation]:
    citations = [_citation(record) for record in records]
    years: dict[tuple[str, str], set[int]] = defaultdict(set)
    dois: dict[str, set[str]] = defaultdict(set)
    titles: dict[str, set[str]] = defaultdict(set)
    for citation in citations:
        if citation.year:
            years[citation.title.text, citation.place.journal].add(citation.year)
        if citation.dois == {citation.doi}:  # the versions of one work do not count
            dois[citation.title.text].add(citation.doi)
        if citation.doi and citation.title.text:
            titles[citation.doi].add(citation.title.text[:20])
    for citation in citations:
        text = citation.title.text
        recurs = len(years[text, citation.place.journal]) >= _RECURS_IN
        recurs = recurs or len(dois[text]) >= _RECURS_UNDER
        is_stock = is_stock_title(text.ljust(letters(text)))  # an ideograph says more than a letter
        citation.has_generic_title = recurs or is_stock or citation.title.names_a_section
        citation.has_shared_doi = len(titles[citation.doi]) >= _SHARED_BY
    return citations


def _citation(record: Record) -> Citation:
    ids = {name for name in record.ids if not name.startswith("doi:")}
    dois = {name.removeprefix("doi:") for name in record.ids if name not in ids}
    if record.source not in SOURCES_WITHOUT_IDS:
        ids.add(record.key)
    doi = (record.doi or "").rstrip("/),;")  # left over from a link or a sentence
    kind = (record.type or "").lower()
    return Citation(
        read_title(record.title, record.other_titles),
        read_names(record.authors),
        record.year or 0,
        read_place(record),
        doi,
        frozenset(ids),
        frozenset(dois | {doi} if doi else dois),
        frozenset(name for name, pattern in _KINDS.items() if kind and pattern.search(kind)),
        record.source == "repository",
    )
