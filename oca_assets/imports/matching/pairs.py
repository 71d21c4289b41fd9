"""The pairs that are worth comparing, and what the rules say of each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oca_assets.imports.matching.citations import Citation
from oca_assets.imports.matching.rules import judge

# Among records that share a key, each meets only this many of those before it. That keeps the cost
# linear when thousands share one; their duplicates are their neighbours, or share a rarer key too.
_NEIGHBOURS = 10
_TITLE_END = 20  # letters


class Pair(NamedTuple):
    a: int
    b: int
    tag: str  # the rule, or the reason for doubt


def tagged_pairs(citations: Sequence[Citation]) -> tuple[list[Pair], list[Pair]]:
    """Those that a rule joins, and the doubtful ones. The citations are sorted by their `order`."""
    matches, doubts = [], []
    blocks: dict[object, list[int]] = defaultdict(list)
    for b, citation in enumerate(citations):
        earlier: set[int] = set()
        for key in set(_keys(citation)):
            block = blocks[key]
            earlier.update(block[-_NEIGHBOURS:])
            block.append(b)
        for a in sorted(earlier):
            rule, doubt = judge(citations[a], citation)
            if rule:
                matches.append(Pair(a, b, rule))
            elif doubt:
                doubts.append(Pair(a, b, doubt))
    return matches, doubts


def _keys(citation: Citation) -> Iterator[object]:
    yield from citation.ids
    yield from citation.dois
    author, place = citation.names.first, citation.place
    for title in citation.title.forms:
        yield title
        # A slip or a missing subtitle leaves one end of a title as it is.
        yield title[:_TITLE_END]
        yield title[-_TITLE_END:]
        if author:
            yield author, title[:12]
            yield author, title[-12:]
    for start in {place.first_page, place.article_number} - {0}:
        yield place.volume, start, author
        yield place.volume, start, citation.title.text[:12]
