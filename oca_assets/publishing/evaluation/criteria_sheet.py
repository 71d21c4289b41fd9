"""The workbook's sheet of the committee's criteria."""

from collections.abc import Iterator
from itertools import groupby

from oca_assets.core.xlsx import Book
from oca_assets.publishing.evaluation import headings
from oca_assets.publishing.evaluation.evaluation import Evaluation, Mark
from oca_assets.publishing.evaluation.headings import column, figure
from oca_assets.publishing.sheets import BOLD, GREY, INDENTED, Line, Page, add_page
from oca_assets.publishing.words import Words
from oca_assets.schema.evaluation import BY_CATEGORY, CHANGES

_FILLS = {"met": "#C5DCF0", "not_met": "#F8D7B0", "unknown": "#EEEEEE"}


def add_criteria(book: Book, evaluation: Evaluation, words: Words, file: str) -> None:
    page = Page(
        words("sheets.criteria"),
        words("criteria.title", years=evaluation.years),
        [words("criteria.what", file=file), words("criteria.unknown_means")],
        evaluation.cautions_in(words),
        headings.footer(words, evaluation.citation),
    )
    columns = [
        column(words, "journal_title", 34),
        column(words, "journal_issn", 10),
        column(words, "criterion", 40),
        column(words, "applies_to", 26),
        figure(words, "minimum", 9),
        figure(words, "maximum", 9),
        figure(words, "value", 9, BOLD),
        column(words, "outcome", 14, look=INDENTED),
        column(words, "based_on", 20, look={**GREY, **INDENTED}),
    ]
    add_page(book, page, columns, _lines(evaluation, words))


def _lines(evaluation: Evaluation, words: Words) -> Iterator[Line]:
    def journal(mark: Mark) -> tuple[str, str]:
        return mark.journal["journal_title"] or "", mark.journal["journal_key"]

    in_order = sorted(evaluation.marks, key=lambda mark: (journal(mark), mark.criterion.row))
    for _, marks in groupby(in_order, journal):
        # A journal's rows repeat most figures. Where its area is not known, one line says so.
        once = {
            (_label(mark, evaluation, words), mark.has_area and mark.criterion): mark
            for mark in marks
        }
        for number, ((label, _), mark) in enumerate(once.items()):
            yield _line(mark, label, number == 0, words)


def _label(mark: Mark, evaluation: Evaluation, words: Words) -> str:
    name = mark.criterion.column
    label = headings.on_one_line(
        headings.heading(words, CHANGES.get(name, name), evaluation.years[-1])
    )
    label = f"{label}: {words('headings.change').lower()}" if name in CHANGES else label
    label = (mark.has_area and mark.criterion.name) or label
    category = name in BY_CATEGORY and evaluation.category_of(mark.journal)
    return f"{label} ({category})" if category else label


def _line(mark: Mark, label: str, is_first: bool, words: Words) -> Line:
    criterion = mark.criterion
    asked = {
        "applies_to": criterion.subject_area and words.term("areas", criterion.subject_area),
        "minimum": criterion.minimum,
        "maximum": criterion.maximum,
    }
    cells = {
        **mark.journal,
        **dict.fromkeys(asked),
        **(asked if mark.has_area else {"applies_to": words("criteria.unknown_area")}),
        "criterion": label,
        "value": mark.value,
        "outcome": words(f"criteria.{mark.outcome}"),
        "based_on": headings.based_on(words, criterion.column, mark.journal),
    }
    looks = {key: {"num_format": _number_format(mark)} for key in ("minimum", "maximum", "value")}
    return Line(cells, is_first, looks | {"outcome": {"bg_color": _FILLS[mark.outcome]}})


def _number_format(mark: Mark) -> str:
    """With enough decimals that 49.96 is not shown as 50.0 beside "not met"."""
    criterion, usual = mark.criterion, headings.number_format(mark.criterion.column)
    whole, _, decimals = usual.removesuffix('"%"').partition(".")
    bounds = [bound for bound in (criterion.minimum, criterion.maximum) if bound is not None]

    def shows_it(digits: int) -> bool:
        return all(round(bound, digits) == bound for bound in bounds) and (
            mark.value is None
            or criterion.is_met_by(round(mark.value, digits)) == criterion.is_met_by(mark.value)
        )

    digits = next(filter(shows_it, range(len(decimals), 12)), 12)
    return f"{whole}.{'0' * digits}".rstrip(".") + '"%"' * usual.endswith('"%"')
