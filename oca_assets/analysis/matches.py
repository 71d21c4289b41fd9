"""The journals, countries or institutions that some text can mean."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from oca_assets.sources.titles import normal_title

Kind = Literal["journal", "country", "institution"]


@dataclass(frozen=True)
class Match:
    kind: Kind
    id: str
    name: str
    is_exact: bool  # by an id or a whole name, and not by part of one


def by_name(
    kind: Kind,
    text: str,
    named: Iterable[tuple[str, str, list[str]]],
    holds: Callable[[str, str], bool] = operator.contains,
) -> list[Match]:
    """Each of `named` is an id, the name to show and all names."""
    wanted, found = normal_title(text), []
    for id_, shown, names in named:
        if wanted and (holding := [n for n in map(normal_title, names) if holds(n, wanted)]):
            found.append(Match(kind, id_, shown, wanted in holding))
    return found
