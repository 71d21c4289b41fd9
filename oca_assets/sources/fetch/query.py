"""What a fetch is asked for."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal, Self

from pydantic import BaseModel

from oca_assets.core.errors import OcaError
from oca_assets.core.files import digest
from oca_assets.core.settings import Level, Settings

Kind = Literal["issn", "ror", "country", "orcid", "dois"]

# For each kind: how people write one, its usual form, and what to say of anything else.
_FORMS = {
    "issn": (r"([0-9]{4})[-‐-―−]?([0-9]{3}[0-9X])", r"\1-\2", "an ISSN, such as 0102-311X"),
    "ror": (
        r"(?:(?:https?://)?(?:www\.)?ror\.org/)?(0[0-9a-z]{8})/?",
        r"\1",
        "a ROR id, such as 036rp1748",
    ),
    "country": (r"([A-Z]{2})", r"\1", "a country's two-letter code, such as BR"),
    "orcid": (
        r"(?:(?:https?://)?(?:www\.)?orcid\.org/)?"
        r"([0-9]{4})-?([0-9]{4})-?([0-9]{4})-?([0-9]{3}[0-9X])/?",
        r"\1-\2-\3-\4",
        "an ORCID, such as 0000-0002-1825-0097",
    ),
}
# The observatory scores outputs in their subfields, whatever levels are built.
_OBSERVATORY_LEVEL: Level = "subfield"
_ANY_YEAR = 1000  # a list's works are fetched whenever they appeared


class Query(BaseModel, frozen=True):
    """All that decides what a fetched folder holds. The last five are settings of a run too."""

    kind: Kind
    ids: tuple[str, ...]  # for a list, bare DOIs and ids such as W123
    with_scielo: bool
    start_year: int
    end_year: int
    levels: tuple[Level, ...]
    counted_types: tuple[str, ...]
    exclude_retracted: bool

    @classmethod
    def of(cls, kind: Kind, typed: Sequence[str], settings: Settings, began: date) -> Self:
        """`began` keeps "this year" the same for a fetch that resumes after New Year."""
        given = settings.model_fields_set
        levels = set(settings.levels if "levels" in given else ())
        if kind != "issn":
            levels.add(_OBSERVATORY_LEVEL)
        return cls(
            kind=kind,
            ids=tuple(sorted(set(typed))) if kind == "dois" else typed_ids(kind, typed),
            with_scielo=kind == "issn" and "scielo" not in settings.without,
            start_year=settings.start_year
            if "start_year" in given or kind != "dois"
            else _ANY_YEAR,
            end_year=settings.end_year if "end_year" in given else began.year,
            levels=tuple(sorted(levels)) or ("field",),
            counted_types=settings.counted_types,
            exclude_retracted=settings.exclude_retracted,
        )

    @property
    def is_for_observatory(self) -> bool:
        return self.kind != "issn"

    @property
    def subject(self) -> str:
        if self.kind == "dois":
            return f"--dois (the list {digest(self.ids)[:8]})"
        return " ".join([f"--{self.kind}", *self.ids])

    @property
    def years(self) -> range:
        return range(self.start_year, self.end_year + 1)

    @property
    def in_years(self) -> str:
        """As a filter of OpenAlex's, which takes up to a hundred values."""
        if len(self.years) <= 100:
            return f"publication_year:{'|'.join(map(str, self.years))}"
        return f"publication_year:{self.start_year}-{self.end_year}"

    def __str__(self) -> str:
        """As the flags and variables that ask for it."""
        words = [self.subject, f"--start-year {self.start_year} --end-year {self.end_year}"]
        words += [f"--level {level}" for level in self.levels]
        if self.kind == "issn" and not self.with_scielo:
            words.append("--without scielo")
        words.append(f"with OCA_COUNTED_TYPES={','.join(self.counted_types)}")
        words.append(f"and OCA_EXCLUDE_RETRACTED={self.exclude_retracted:d}")
        return " ".join(words)


def typed_ids(kind: Kind, typed: Sequence[str]) -> tuple[str, ...]:
    pattern, usual, expected = _FORMS[kind]
    ids = set()
    for text in re.findall(r"[^\s,;]+", " ".join(typed)) or [""]:
        if not (match := re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII)):
            raise OcaError(f"{text!r} is not {expected}")
        ids.add(match.expand(usual).lower() if kind == "ror" else match.expand(usual).upper())
    return tuple(sorted(ids))
