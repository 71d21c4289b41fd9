"""What the workbooks and the terminal say, in each language."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import getitem
from pathlib import Path
from typing import Any, get_args

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Language, load_settings
from oca_assets.core.text import in_words, suggestion, years_text

LANGUAGES = get_args(Language)


@dataclass(frozen=True)
class Phrase:
    """Something to say, in a language that is chosen later."""

    name: str
    values: dict[str, Any] = field(default_factory=dict)


class Words:
    def __init__(self, language: str) -> None:
        if language not in LANGUAGES:
            raise OcaError(f"there is no wording in {language}; {suggestion(language, LANGUAGES)}")
        self.language = language

    @classmethod
    def chosen(cls, language: str | None) -> "Words":
        """By default, the report's."""
        return cls(language or load_settings().report_language)

    @cached_property
    def report(self) -> dict[str, Any]:
        """The report's wording, whose terms the workbooks use too."""
        return self._read("report/wording")

    @cached_property
    def own(self) -> dict[str, Any]:
        return self._read("phrases")

    def _read(self, folder: str) -> dict[str, Any]:
        path = Path(__file__).parent / folder / f"{self.language}.toml"
        return tomllib.loads(path.read_text("utf-8"))

    def __call__(self, name: str, /, **values: Any) -> str:
        """The phrase `group.name`, with its values. See `fill`."""
        *groups, last = name.split(".")
        group = reduce(getitem, groups, self.own)
        is_one = 1 in (values.get("count"), values.get("length")) and f"{last}_one" in group
        return self.fill(group[f"{last}_one" if is_one else last], **values)

    def fill(self, phrase: str, /, **values: Any) -> str:
        """A whole number is a count, and a list or a range holds years."""
        return phrase.format(**{name: self.text(value) for name, value in values.items()})

    def text(self, value: object) -> str:
        if isinstance(value, Phrase):
            return self(value.name, **value.values)
        if isinstance(value, int):
            return f"{value:,}".replace(",", self.report["thousands"])
        return self.years(value) if isinstance(value, list | range) else str(value)

    def years(self, years: Iterable[int]) -> str:
        return years_text(years, self.own["years_from_to"], self.own["and"])

    def listed(self, items: Sequence[str], last: str = "and") -> str:
        return in_words(items, self.own[last])

    def term(self, group: str, name: str) -> str:
        """Of a vocabulary that can grow. A name without a translation stays as it is."""
        return str(self.own[group].get(name, name))

    def level(self, level: str) -> str:
        return str(self.report["levels"][level]).lower()

    def span(self, span: str) -> str:
        if span == "all_time":
            return self("all_citations")
        return self("window_citations", length=int(span.removeprefix("window_").removesuffix("y")))

    def quartile(self, quartile: int | None, best: int, worst: int) -> str:
        if quartile is None:
            return self("no_quartile")
        others = [f"Q{other}" for other in range(best, worst + 1) if other != quartile]
        could_be = self.report["could_be"].format(could=self.listed(others, "or"))
        return f"Q{quartile}, {could_be}" if others else f"Q{quartile}"

    def standing(self, row: Mapping[str, Any]) -> str:
        """The quartile of a row of an evaluation."""
        if not row.get("rank"):
            return self("not_ranked")
        return self.quartile(row["quartile"], row["quartile_best"], row["quartile_worst"])

    def provisional(self, years: Sequence[int], span: str) -> list[str]:
        """One sentence, or none if no year is provisional."""
        name = "cautions.recent" if span == "all_time" else "cautions.open_window"
        return [self(name, years=list(years))] if years else []


ENGLISH = Words("en")


def retracted(count: int, are_left_out: bool) -> Phrase:
    return Phrase("retracted_out" if are_left_out else "retracted_in", {"count": count})


def partial(works: int, release_works: int, years: Sequence[int]) -> Phrase:
    return Phrase("partial", {"works": works, "release_works": release_works, "years": [*years]})


def unscored(years: Sequence[int], span: str) -> Phrase:
    return Phrase("unscored_years", {"years": list(years), "span": span})
