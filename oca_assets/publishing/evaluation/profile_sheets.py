"""The workbook's sheets of editorial profiles: the whole period's, and each year's."""

from collections.abc import Iterator

from oca_assets.core.database import Relation, records
from oca_assets.core.xlsx import Book
from oca_assets.publishing.evaluation.evaluation import Evaluation, Row
from oca_assets.publishing.evaluation.headings import (
    based_on,
    column,
    figure,
    footer,
    heading,
    number_format,
)
from oca_assets.publishing.sheets import BOLD, GREY, INDENTED, SHARE, Line, Page, Shown, add_page
from oca_assets.publishing.words import Words
from oca_assets.schema.profiles import MEASURES

_DAYS = ("median_days_to_acceptance", "median_days_to_publication")


def add_profiles(
    book: Book, evaluation: Evaluation, words: Words, pooled: Relation, by_year: Relation
) -> None:
    floor = evaluation.origin["min_publications"]
    named = {
        row["journal_key"]: {name: row[name] for name in ("journal_title", "journal_issn")}
        for row in (
            *records(
                evaluation.rows.select("journal_id AS journal_key, journal_title, journal_issn")
            ),
            *(journal.as_row() for journal in evaluation.absent),
        )
    }
    # Under the names that the summary gives them.
    journals = [row | named[row["journal_key"]] for row in records(pooled)]
    journals.sort(key=lambda row: row["journal_title"] or "")
    if not journals:
        return

    def page(name: str, title: str, *more: str) -> Page:
        texts = [words("profile.what"), words("profile.grey", count=floor), *more]
        cautions = [words("cautions.synthetic")] * evaluation.is_synthetic
        return Page(
            words(name),
            words(title, years=evaluation.years),
            texts,
            cautions,
            footer(words, evaluation.citation),
        )

    journal = [column(words, "journal_title", 40), column(words, "journal_issn", 10)]
    columns = [*journal, column(words, "subject_areas", 20), figure(words, "articles_count", 9)]
    for name in MEASURES:
        if name == "largest_institution_pct":
            columns.append(column(words, "largest_institution", 26, look=INDENTED))
        columns.append(figure(words, name, 10))
        if name in _DAYS:
            columns.append(
                Shown(f"{name} base", heading(words, "based_on"), 18, look={**GREY, **INDENTED})
            )
    columns.append(column(words, "notes", 24))
    lines = (_profile(row, words, floor) for row in journals)
    add_page(book, page("sheets.profile", "profile.title"), columns, lines)

    if len(evaluation.years) > 1:
        columns = [*journal, column(words, "measure", 38)]
        columns += [Shown(str(year), str(year), 9, SHARE) for year in evaluation.years]
        columns += [figure(words, "period", 10, BOLD), figure(words, "change", 10)]
        yearly = {(row["journal_key"], row["publication_year"]): row for row in records(by_year)}
        trend = (
            line
            for row in journals
            for line in _trend(
                row,
                {str(y): yearly.get((row["journal_key"], y), {}) for y in evaluation.years},
                words,
                floor,
            )
        )
        add_page(
            book,
            page("sheets.trend", "profile.trend_title", words("profile.change")),
            columns,
            trend,
        )


def _is_unsteady(row: Row, measure: str, floor: int) -> bool:
    return measure in MEASURES and row.get(MEASURES[measure], 0) < floor


def _profile(row: Row, words: Words, floor: int) -> Line:
    unread = row["unread_countries_count"]
    cells = row | {
        "subject_areas": "; ".join(words.term("areas", area) for area in row["subject_areas"]),
        "notes": words("notes.unread_countries", count=unread) if unread else None,
        **{f"{name} base": based_on(words, name, row) for name in _DAYS},
    }
    return Line(cells, looks={name: GREY for name in MEASURES if _is_unsteady(row, name, floor)})


def _trend(pooled: Row, years: dict[str, Row], words: Words, floor: int) -> Iterator[Line]:
    for name in ("articles_count", *MEASURES):
        rows, form = years | {"period": pooled}, number_format(name)
        cells = {key: row.get(name) for key, row in rows.items()}
        looks = {
            key: {"num_format": form, **(GREY if _is_unsteady(row, name, floor) else {})}
            for key, row in rows.items()
        }
        ends = [looks[year] for year in years if cells[year] is not None]
        signed = "+0.0;-0.0;0.0" if form == SHARE else "+#,##0;-#,##0;0"
        looks["change"] = {**(ends[0] | ends[-1] if ends else {}), "num_format": signed}
        cells |= {"measure": heading(words, name), "change": pooled.get(f"{name}_change")}
        yield Line(pooled | cells, name == "articles_count", looks)
