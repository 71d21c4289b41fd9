"""Knowing a work again in a later run, when it may have gained records or been parted in two."""

from collections import Counter
from collections.abc import Iterable, Sequence


def names_of(keys: Iterable[str], doi: str | None) -> list[str]:
    """The DOI comes last. It outlasts a record's key, which changes if its citation is edited."""
    return [*keys, *([f"doi:{doi}"] if doi else [])]


class Finder:
    def __init__(self, works: Iterable[Sequence[str]]) -> None:
        """Each work is given by its names. A DOI that several have names none of them."""
        named = [(name, index) for index, names in enumerate(works) for name in set(names)]
        uses = Counter(name for name, _ in named)
        self._indexes = {name: index for name, index in named if name and uses[name] == 1}

    def find(self, names: Iterable[str]) -> int | None:
        """Of a work that has been parted, the part that has the first of these."""
        return next((self._indexes[name] for name in names if name in self._indexes), None)
