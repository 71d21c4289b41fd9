"""From harvested records to works, each either new or in the repository already."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from oca_assets.imports.matching.groups import Grouping, group_records
from oca_assets.imports.matching.review import Pairs
from oca_assets.imports.matching.survivor import by_preference, survivor
from oca_assets.schema.import_records import Record, Work

# Of several items for one work, the one to name is the most public.
_STATES = ("archived", "workflow", "workspace")


@dataclass(frozen=True)
class Matched:
    works: list[Work]
    group_ids: list[str]  # one for each work
    pairs: list[tuple[str, str, str]]  # two records' keys, and the rule that joined them
    doubtful: int  # the pairs that wait for a decision


def find_works(
    records: Sequence[Record],
    held: Sequence[Record],
    preference: Sequence[str],
    pairs: Pairs,
) -> Matched:
    """`held` is what the repository has."""
    every = [*records, *held]
    grouping = group_records(every, pairs.decisions())
    group_of = {n: number for number, group in enumerate(grouping.groups) for n in group}
    is_new = [max(group) < len(records) for group in grouping.groups]
    # Where the repository has both, no answer would change what is deposited.
    doubts = [
        pair for pair in grouping.doubts if is_new[group_of[pair.a]] or is_new[group_of[pair.b]]
    ]
    pairs.ask((every[a], every[b], reason) for a, b, reason in doubts)

    waiting: dict[int, str] = {}
    for a, b, reason in doubts:
        for ours, theirs in ((a, b), (b, a)):
            doubt = f"may be {every[theirs].key} ({reason}); answer on the sheet `pairs`"
            waiting.setdefault(group_of[ours], doubt)
    rules = joining_rules(grouping)
    works = []
    for number, group in enumerate(grouping.groups):
        if members := by_preference((every[n] for n in group if n < len(records)), preference):
            if is_new[number]:
                works.append(Work(survivor(members), members, doubt=waiting.get(number)))
            else:
                item = min((n for n in group if n >= len(records)), key=lambda n: _rank(every[n]))
                works.append(Work(survivor(members), members, every[item], rules[item]))

    harvested = {group_of[n] for n in range(len(records))}
    return Matched(
        works,
        group_ids([work.members for work in works]),
        [
            (every[a].key, every[b].key, rule)
            for a, b, rule in grouping.joins
            if group_of[a] in harvested
        ],
        len(doubts),
    )


def _rank(item: Record) -> tuple[int, str]:
    return _STATES.index(item.state) if item.state in _STATES else len(_STATES), item.key


def joining_rules(grouping: Grouping) -> dict[int, str]:
    """For each record that has a duplicate, the surest rule that joined it to one."""
    return {n: rule for a, b, rule in reversed(grouping.joins) for n in (a, b)}


def group_ids(groups: Sequence[Sequence[Record]]) -> list[str]:
    """Made from a group's DOI, which later records leave as it is, or else from its least key."""
    dois = [min((record.doi for record in group if record.doi), default="") for group in groups]
    uses = Counter(dois)
    seen: Counter[str] = Counter()
    ids = []
    for group, doi in zip(groups, dois, strict=True):
        name = doi if doi and uses[doi] == 1 else min(record.key for record in group)
        seen[name] += 1  # rows that are alike in everything can be different works: "Editorial"
        ids.append("g" + sha256(f"{name} {seen[name]}".encode()).hexdigest()[:16])
    return ids
