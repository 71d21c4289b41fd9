"""The files of `oca score`."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.core.database import Relation, records
from oca_assets.core.errors import InputError
from oca_assets.core.outputs import Output
from oca_assets.core.xlsx import Book
from oca_assets.indicators.scoring import has_width
from oca_assets.publishing.evaluation.headings import footer
from oca_assets.publishing.files import write_csv
from oca_assets.publishing.recognise import named_files
from oca_assets.publishing.sheets import (
    BOLD,
    COUNT,
    GREY,
    SCORE,
    SHARE,
    Line,
    Page,
    Shown,
    add_page,
    add_prose,
)
from oca_assets.publishing.words import ENGLISH

if TYPE_CHECKING:
    from oca_assets.analysis.score.scores import Scores

_WHY = {
    "repeat": "named before in the same set, and counted once",
    "not_found": "not in these data",
    "outside_years": "published in other years",
    "not_an_id": "without a DOI, work id or PID",
    "no_doi": "in SciELO without a DOI, and not found in OpenAlex",
    "not_in_openalex": "in SciELO, and not found in OpenAlex",
    "doi_taken": "in SciELO, under a DOI that is another article's",
    "retracted": "retracted",
    "paratext": "a cover, a table of contents or the like",
    "expansion_pack": "only in OpenAlex's expansion pack",
    "no_journal": "in no journal",
    "no_year": "without a year",
    "no_category": "without a subject, so with nothing to be compared to",
    "no_citing_year": "too recent for any year of the window to be in the data",
    "no_baseline": "in a cohort that the baselines lack",
}
_TERMS = {
    "Score": "A work's citations over the mean of the world's works of the same year and category.",
    "MNCS": "The mean score of a set's scored works. Each work counts once, whichever of its "
    "versions is named.",
    "Top 10%": "The share of them that are among the most cited tenth of their cohorts. Works "
    "that tie at the cut share what is left of that tenth.",
    "Percentile": "The share of a work's cohort that has fewer citations, with half of those that "
    "have as many. A cohort's mean is 50.",
    "From, to": "The 95% stability interval: how far the figure would move with another draw of "
    "works like these. Do not rank two sets whose intervals overlap.",
    "Fractional": "Each work weighs the part of its authors who belong to the set. Compare "
    "institutions and countries by these figures, since in full a shared work lifts every partner.",
}
_SET = Shown("group", "Set", 34)


def why_unscored(outcome: str, reason: str | None) -> str:
    kind = (reason or "").removeprefix("type: ")
    return _WHY.get(reason or outcome) or f"of a type that does not count ({kind})"


def output_for(path: Path, inputs: Collection[Path] = ()) -> Output:
    """Fails at once if the file may not be written."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(path, "must be a file whose name ends in .csv or .xlsx")
    return named_files("oca score", {path: ("input", "outcome", "percentile")}, inputs)


def write_scores(scores: "Scores", path: Path) -> None:
    with output_for(path).writing() as aside:
        if path.suffix.lower() == ".csv":
            write_csv(scores.period.results.db, scores.works, aside / path.name)
        else:
            _write_workbook(scores, Book(aside / path.name))


def _write_workbook(scores: "Scores", book: Book) -> None:
    def page(name: str, *introduction: str) -> Page:
        meaning, *cautions = scores.notes
        title = f"{name}: {scores.title}"
        return Page(
            name, title, [*introduction, meaning], cautions, footer(ENGLISH, scores.citation)
        )

    few = f"Grey figures are on fewer than {scores.min_publications} works, too few to compare."
    counts = [
        Shown("works_count", "Works", 8, COUNT),
        Shown("scored_count", "Scored", 8, COUNT),
        *_figures(""),
        Shown("mean_percentile", "Mean percentile", 10, "0.0"),
    ]
    if scores.sets.filter("fractional_count IS NOT NULL").fetchall():
        counts += [
            Shown("fractional_count", "Fractional count", 10, "#,##0.0"),
            *_figures("fractional_"),
        ]
    add_page(book, page("Sets", few), [_SET, *counts], _lines(scores, scores.sets))
    year = Shown("publication_year", "Year", 7, "0")
    add_page(book, page("By year", few), [_SET, year, *counts], _lines(scores, scores.by_year))
    add_page(
        book,
        page("Not scored", "The sheet Works has each of these lines."),
        [
            _SET,
            Shown("outcome", "Outcome", 16),
            Shown("why", "Because it is", 60),
            Shown("lines_count", "Lines", 9, COUNT),
        ],
        (
            Line(row | {"why": why_unscored(row["outcome"], row["reason"])})
            for row in records(scores.unscored)
        ),
    )
    for name, rows in (("Topics", scores.topics), ("Authors", scores.authors)):
        said = "Those with the most scored works in each set. The figures are of those works alone."
        lacking = "This home has no authors. `oca run --observatory` reads them."
        columns = [
            *(_SET, Shown("name", name.removesuffix("s"), 50), Shown("id", "OpenAlex", 36)),
            *(Shown("scored_count", "Scored", 8, COUNT), Shown("mncs", "MNCS", 8, SCORE)),
            Shown("top_10pct_weight", "Works in the top 10%", 10, "#,##0.0"),
        ]
        lines = () if rows is None else _lines(scores, rows)
        add_page(book, page(name, *([lacking] if rows is None else [said, few])), columns, lines)
    works = scores.works
    widths = {"input": 44, "group": 22, "outcome": 14, "reason": 16, "work_id": 34, "title": 60}
    book.add_table("Works", works.columns, works.iter_rows(), widths)
    add_prose(
        book,
        "Release",
        {"Terms": _TERMS.items(), ENGLISH("origin.title"): scores.citation.passages()},
    )
    book.close()


def _figures(prefix: str) -> Iterator[Shown]:
    for name, heading, form in (("mncs", "MNCS", SCORE), ("pp_top_10pct", "top 10%", SHARE)):
        heading = f"Fractional {heading}" if prefix else heading[0].upper() + heading[1:]
        yield Shown(f"{prefix}{name}", heading, 9, form, BOLD)
        yield Shown(f"{prefix}{name}_lower", "from", 7, form, GREY)
        yield Shown(f"{prefix}{name}_upper", "to", 7, form, GREY)


def _lines(scores: "Scores", rows: Relation) -> Iterator[Line]:
    group = None
    for row in records(rows):
        for lower in [name for name in row if name.endswith("_lower")]:
            upper = lower.replace("_lower", "_upper")
            if not has_width(row[lower], row[upper]):
                row[lower] = row[upper] = None
        is_few = row["scored_count"] < scores.min_publications
        looks = {
            name: {**GREY, "bold": False}
            for name in row
            if is_few and ("mncs" in name or "top" in name)
        }
        yield Line(row, row["group"] != group, looks)
        group = row["group"]
