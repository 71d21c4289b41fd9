"""An evaluation, as data."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal

from oca_assets.core.database import Database, Relation
from oca_assets.core.display import MOST_ROWS, Displayed, Glance
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.outputs import Output
from oca_assets.core.settings import Level
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.files import write_csv
from oca_assets.publishing.reference import ReferenceSet
from oca_assets.publishing.words import ENGLISH, Phrase, Words
from oca_assets.sources.criteria import Criterion
from oca_assets.storage.origins import Origin

Row = dict[str, Any]
Outcome = Literal["met", "not_met", "unknown"]


@dataclass(frozen=True)
class Choice:
    """Who is listed, and what they are held to."""

    all_journals: bool = False
    collections: Sequence[str] = ()
    countries: Sequence[str] = ()  # codes
    journal_list: Path | None = None
    criteria: Path | None = None


@dataclass(frozen=True)
class AbsentJournal:
    """A chosen journal with no row, since none of its articles of the period has a score."""

    journal_id: str | None
    title: str | None
    issn: str | None
    scielo_articles: int
    scielo_found: int  # in OpenAlex
    coverage_pct: float | None
    key: str = field(repr=False)  # its `journal_key`
    cause: Phrase = field(repr=False)
    # What the committee's list says of it.
    categories: Sequence[str] = field(default=(), repr=False)
    cells: Row = field(default_factory=dict, repr=False)
    reason: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "reason", ENGLISH.text(self.cause))

    def as_row(self) -> Row:
        """The little that it has of an evaluation's columns."""
        coverage = {
            "scielo_articles_count": self.scielo_articles,
            "scielo_found_count": self.scielo_found,
            "coverage_pct": self.coverage_pct,
        }
        return {
            "journal_key": self.key,
            "journal_id": self.journal_id,
            "journal_title": self.title,
            "journal_issn": self.issn,
            "category_id": "; ".join(self.categories) or None,
            "category_openalex_id": None,
            **(coverage if self.scielo_articles else {}),
            **self.cells,
        }


@dataclass(frozen=True)
class UnmatchedLine:
    """A line of the committee's list that names no journal, or several."""

    number: int
    text: str
    cause: Phrase = field(repr=False)

    @property
    def reason(self) -> str:
        return ENGLISH.text(self.cause)


@dataclass(frozen=True)
class Mark:
    """How one journal stands against one criterion."""

    journal: Row = field(repr=False)
    criterion: Criterion
    value: float | None
    outcome: Outcome
    has_area: bool = True  # if not, it cannot be told whether the criterion applies


@dataclass(frozen=True, repr=False)
class Evaluation(Displayed):
    """Its relations can be read while the home is open."""

    rows: Relation  # one for each journal and category
    by_year: Relation | None  # the same journals in each year alone
    # Of the absent journals too. None where the home lacks them.
    profiles: Relation | None
    profiles_by_year: Relation | None
    absent: list[AbsentJournal]
    unmatched_lines: list[UnmatchedLine]
    category_labels: dict[str, str]  # by `category_openalex_id`
    years: range
    level: Level
    span: str
    choice: Choice
    lists_all: bool  # and not only the SciELO journals
    has_own_categories: bool  # those of the list
    journals: int  # in the results, listed or not
    provisional_years: list[int]
    empty_years: list[int]
    knows_retractions: bool  # if not, `retracted_count` is null
    release_date: date | None
    reference: ReferenceSet
    is_synthetic: bool
    origin: Origin
    citation: Citation
    _db: Database
    marks: list[Mark] = field(default_factory=list)
    # The columns of `rows` that come from the committee's files: a heading, or a criterion.
    list_columns: dict[str, str] = field(default_factory=dict)
    criteria_columns: dict[str, Criterion] = field(default_factory=dict)
    _first_rows: Sequence[Row] = ()  # so that it can be shown once its home is closed

    @property
    def has_ranks(self) -> bool:
        return self.has_own_categories or self.reference.kind != "baselines"

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before using the figures."""
        return self.cautions_in(ENGLISH)

    def cautions_in(self, words: Words) -> list[str]:
        is_part = self.reference.kind == "input" and not self.has_own_categories
        has_indicators = bool(self._first_rows) and "impact_2y" in self._first_rows[0]
        applying = {
            "empty_years": self.empty_years,
            "retractions": not self.knows_retractions,
            "no_ranks": not self.has_ranks,
            "part": is_part,
            "citations": self.reference.kind != "release" and has_indicators,
            "no_profiles": self.profiles is None and self.origin.get("scielo"),
        }
        found = [words("cautions.synthetic")] if self.is_synthetic else []
        found += words.provisional(self.provisional_years, self.span)
        values = {"years": self.empty_years, "count": self.journals}
        found += [words(f"cautions.{name}", **values) for name, holds in applying.items() if holds]
        if self.unmatched_lines and (file := self.choice.journal_list):
            found.append(words("cautions.lines", count=len(self.unmatched_lines), file=file.name))
        return found

    def category_of(self, row: Row) -> str | None:
        """As a reader is shown it."""
        return self.category_labels.get(row["category_openalex_id"], row["category_id"])

    def write(self, path: str | os.PathLike[str], language: str | None = None) -> None:
        """As CSV or as a workbook, by the name's ending. Only a workbook has a language."""
        out = Path(path).expanduser()
        inputs = (self.choice.journal_list, self.choice.criteria)
        with output_for(out, language, inputs).writing() as aside:
            if out.suffix.lower() == ".csv":
                write_csv(self._db, self.rows, aside / out.name)
            else:
                from oca_assets.publishing.evaluation.workbook import write_workbook

                write_workbook(self, Words.chosen(language), aside / out.name)

    def _glance(self) -> Glance:
        shown = [
            (
                *(row["journal_title"], self.category_of(row), row["journal_publications_count"]),
                *(row["mncs"], row["rank"], ENGLISH.standing(row)),
            )
            for row in self._first_rows
        ]
        title = ENGLISH("summary.title", years=self.years)
        more = [f"These are the first {MOST_ROWS}; .rows has them all."] * (len(shown) > MOST_ROWS)
        more += [f"Journals without figures, in .absent: {len(self.absent):,}."] * bool(self.absent)
        return Glance(
            f"{title}, by {self.level}, {self.span}",
            ("journal", "category", "articles", "MNCS", "rank", "quartile"),
            shown,
            [*more, self.reference.sentence, *self.cautions],
        )


def output_for(path: Path, language: str | None, inputs: Sequence[Path | None]) -> Output:
    """Fails at once if the file may not be written."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(path, "must be a file whose name ends in .csv or .xlsx")
    if language and path.suffix.lower() == ".csv":
        raise OcaError("a CSV file has no language; write an .xlsx file, or leave out --language")
    output = Output(path.parent, "oca evaluate", inputs=inputs)
    output.check([path.name])
    return output
