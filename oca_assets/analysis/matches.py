"""The journals, countries or institutions that some text can mean."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from oca_assets.core.errors import OcaError
from oca_assets.core.text import short
from oca_assets.sources.titles import normal_title, plain_title

Kind = Literal["journal", "country", "institution"]
PLURALS = {
    "journal": "journals",
    "country": "countries",
    "institution": "institutions",
    "funder": "funders",
}
_MOST_CANDIDATES = 8


@dataclass(frozen=True)
class Match:
    kind: str
    id: str
    name: str
    is_exact: bool  # by an id or a whole name, and not by part of one


def the_one(found: list[Match], text: str) -> Match:
    if len(found) > 1:
        listed = "; ".join(f"{short(m.id)} {short(m.name)}" for m in found[:_MOST_CANDIDATES])
        plural = PLURALS[found[0].kind]
        raise OcaError(f"{len(found)} {plural} match {text!r}; name one by its id: {listed}")
    return found[0]


def by_name(
    kind: str,
    text: str,
    named: Iterable[tuple[str, str, list[str]]],
    holds: Callable[[str, str], bool] = operator.contains,
) -> list[Match]:
    """Each of `named` is an id, the name to show and all names."""
    wanted, found = normal_title(text), []
    is_one_word = len(text.split()) == 1

    def matches(name: str) -> bool:
        whole = normal_title(name)
        if not holds(whole, wanted):
            return False
        # Names compare without their spaces, but one word is never the end of one and the start
        # of the next.
        words = map(normal_title, plain_title(name).split())
        return not is_one_word or wanted == whole or any(wanted in word for word in words)

    for id_, shown, names in named:
        if wanted and (holding := list(filter(matches, names))):
            found.append(Match(kind, id_, shown, wanted in map(normal_title, holding)))
    return found
