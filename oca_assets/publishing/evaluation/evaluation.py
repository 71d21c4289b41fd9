"""An evaluation, as data."""

import os
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.outputs import Output
from oca_assets.core.settings import Level
from oca_assets.core.text import years_text
from oca_assets.publishing.evaluation.wording import provisional_sentences
from oca_assets.publishing.files import write_csv
from oca_assets.publishing.reference import ReferenceSet
from oca_assets.storage.origins import Origin


@dataclass(frozen=True)
class AbsentJournal:
    """A journal with no row, though it has SciELO articles or a part of its works in the input."""

    journal_id: str | None
    title: str | None
    issn: str | None
    scielo_articles: int
    scielo_found: int  # in OpenAlex
    coverage_pct: float | None
    reason: str


@dataclass(frozen=True)
class Evaluation:
    """Its relations can be read while the home is open."""

    rows: Relation = field(repr=False)  # one for each journal and category
    by_year: Relation | None = field(repr=False)  # the same journals in each year alone
    absent: list[AbsentJournal]
    category_labels: dict[str, str] = field(repr=False)  # by `category_openalex_id`
    years: range
    level: Level
    span: str
    lists_all: bool  # and not only the SciELO journals
    journals: int  # in the results, listed or not
    provisional_years: list[int]
    empty_years: list[int]
    knows_retractions: bool  # if not, `retracted_count` is null
    release_date: date | None
    reference: ReferenceSet
    is_synthetic: bool
    origin: Origin = field(repr=False)
    _db: Database = field(repr=False)

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before using the figures."""
        found = []
        if self.is_synthetic:
            found.append("The data is SYNTHETIC. These are no real journals.")
        found += provisional_sentences(self.provisional_years, self.span)
        if self.empty_years:
            found.append(f"The data has no articles of {years_text(self.empty_years)}.")
        if not self.knows_retractions:
            found.append("Retracted articles could not be counted. A new `oca run` counts them.")
        if self.reference.kind == "baselines":
            found.append("There are no ranks, because the other journals are not in the data.")
        if self.reference.kind == "input":
            found.append(
                f"The data is not a whole release. Ranks are among its {self.journals:,} journals, "
                "and not among the world's."
            )
        if self.reference.kind != "release" and "impact_2y" in self.rows.columns:
            found.append(
                "The citation indicators count only citations among the works in the data."
            )
        return found

    def write(self, path: str | os.PathLike[str]) -> None:
        """As CSV or as a workbook, by the name's ending."""
        out = Path(path).expanduser()
        with output_for(out).writing() as aside:
            if out.suffix.lower() == ".csv":
                write_csv(self._db, self.rows, aside / out.name)
            else:
                from oca_assets.publishing.evaluation.workbook import write_workbook

                write_workbook(self, aside / out.name)


def output_for(path: Path) -> Output:
    """Fails at once if the file may not be written."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(path, "must be a file whose name ends in .csv or .xlsx")
    output = Output(path.parent, "oca evaluate")
    output.check([path.name])
    return output
