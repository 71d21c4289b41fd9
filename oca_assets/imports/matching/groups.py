"""From tagged pairs to groups of duplicates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from oca_assets.imports.matching.citations import Citation, read_citations
from oca_assets.imports.matching.pairs import Pair, tagged_pairs
from oca_assets.imports.matching.rules import IDENTICAL, LOOSE_RULES, RULES, contradict
from oca_assets.linking.clusters import Clusters
from oca_assets.schema.import_records import Record

# Whether two records, by their keys in sorted order, are one work.
Decisions = Mapping[tuple[str, str], bool]

_WITNESSES = 8  # the members of a group that a loose match must not contradict


@dataclass(frozen=True)
class Grouping:
    """Records are named by their positions. Nothing else depends on the order they came in."""

    groups: list[list[int]]  # every record is in one
    joins: list[Pair]  # n - 1 for a group of n, the surest first
    doubts: list[Pair]  # at most one between two groups


def group_records(records: Sequence[Record], decisions: Decisions) -> Grouping:
    citations = read_citations(records)
    order = sorted(
        range(len(records)), key=lambda n: (citations[n].order(), records[n].key, repr(records[n]))
    )
    citations = [citations[n] for n in order]
    in_order = [records[n] for n in order]
    same, apart = _decided(in_order, decisions)
    matches, doubts = tagged_pairs(citations)

    clusters = Clusters((pair.a, pair.b) for pair in apart)
    joins, refused = _join(clusters, citations, same + matches + _identical(in_order))
    groups = defaultdict(list)
    for member, position in enumerate(order):
        groups[clusters.find(member)].append(position)

    def as_given(pairs: Sequence[Pair]) -> list[Pair]:
        return [Pair(order[a], order[b], tag) for a, b, tag in pairs]

    still_open = list(_open_doubts(clusters, refused + doubts, apart))
    return Grouping(list(groups.values()), as_given(joins), as_given(still_open))


def _identical(records: Sequence[Record]) -> list[Pair]:
    """Those that are equal in every field, which the order has put side by side."""
    pairs = enumerate(pairwise(records))
    return [Pair(at, at + 1, IDENTICAL) for at, (one, other) in pairs if one == other]


def _decided(records: Sequence[Record], decisions: Decisions) -> tuple[list[Pair], list[Pair]]:
    """The pairs that are one work, and those that are not. A decision may name absent records."""
    named = {key for keys in decisions for key in keys}
    members = defaultdict(list)
    for member, record in enumerate(records):
        if record.key in named:
            members[record.key].append(member)
    same: list[Pair] = []
    apart: list[Pair] = []
    for (key, other), is_same in sorted(decisions.items()):
        for a, b in product(members[key], members[other]):
            (same if is_same else apart).append(Pair(a, b, "decision"))
    return same, apart


def _join(
    clusters: Clusters, citations: Sequence[Citation], matches: Sequence[Pair]
) -> tuple[list[Pair], list[Pair]]:
    """The pairs that united two groups, and those that would have united different works."""
    joins, refused = [], []
    witnesses: dict[int, list[int]] = {}
    for pair in sorted(matches, key=lambda pair: RULES.index(pair.tag)):
        roots = clusters.find(pair.a), clusters.find(pair.b)
        if roots[0] == roots[1]:
            continue
        ours, theirs = (witnesses.get(root, [root]) for root in roots)
        if pair.tag in LOOSE_RULES and any(
            contradict(citations[a], citations[b])
            for a, b in product(ours, theirs)
            if {a, b} != {pair.a, pair.b}
        ):
            refused.append(pair._replace(tag="they match, but other records of them disagree"))
        elif clusters.join_group((pair.a, pair.b)):
            joins.append(pair)
            fullest = sorted(ours + theirs, key=lambda member: _blanks(citations[member]))
            witnesses[min(roots)] = fullest[:_WITNESSES]
    return joins, refused


def _blanks(citation: Citation) -> int:
    place = citation.place
    told = (citation.doi, citation.names.family, place.journal, place.volume, place.start)
    return sum(not value for value in told)


def _open_doubts(
    clusters: Clusters, doubts: Sequence[Pair], apart: Sequence[Pair]
) -> Iterator[Pair]:
    settled = {frozenset((clusters.find(a), clusters.find(b))) for a, b, _ in apart}
    for pair in doubts:
        between = frozenset((clusters.find(pair.a), clusters.find(pair.b)))
        if len(between) == 2 and between not in settled:
            settled.add(between)
            yield pair
