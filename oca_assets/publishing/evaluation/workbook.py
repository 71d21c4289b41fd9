"""The workbook to hand round: a summary, the detail, the method and the release."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

from oca_assets import __version__
from oca_assets.core.text import in_words, years_text
from oca_assets.core.xlsx import Book
from oca_assets.publishing.evaluation.evaluation import Evaluation
from oca_assets.publishing.evaluation.summary_sheet import LINE, add_summary, lines_needed
from oca_assets.publishing.evaluation.wording import span_text
from oca_assets.schema.evaluation import CITATION_INDICATORS, EVALUATION, GRAPH_SCORES

Passages = Iterable[tuple[str, str]]

_WIDTHS = {"journal_id": 34, "journal_title": 44, "category_id": 30, "category_openalex_id": 34}
_TERM_WIDTH, _TEXT_WIDTH = 36, 100


def write_workbook(evaluation: Evaluation, path: Path) -> None:
    book = Book(path)
    add_summary(book, evaluation)
    for name, rows in (("Detail", evaluation.rows), ("By year", evaluation.by_year)):
        if rows is not None:
            book.add_table(name, rows.columns, rows.iter_rows(), _WIDTHS, fixed_columns=2)
    columns = [
        (column.name, column.meaning.replace("`", ""))
        for column in (*EVALUATION.columns, *CITATION_INDICATORS, *GRAPH_SCORES)
        if column.name in evaluation.rows.columns
    ]
    method = {"How to read the summary": _method(evaluation), "The detail's columns": columns}
    _add_prose(book, "Method", method)
    _add_prose(book, "Release", {"What these figures come from": _release(evaluation)})
    book.close()


def _method(evaluation: Evaluation) -> Passages:
    groups = tomllib.loads(Path(__file__).with_name("method.toml").read_text("utf-8"))
    values = {
        "years": years_text(evaluation.years),
        "last": evaluation.years[-1],
        "level": evaluation.level,
        "span": span_text(evaluation.span),
        "types": in_words(evaluation.origin["counted_types"], "or"),
        "retracted": "left out" if evaluation.origin["exclude_retracted"] else "counted",
        "floor": evaluation.origin["min_publications"],
        "reference": evaluation.reference.sentence,
    }
    return [
        (term, text.format(**values))
        for group, passages in groups.items()
        if group in ("always", *evaluation.rows.columns)
        for term, text in passages.items()
    ]


def _release(evaluation: Evaluation) -> Passages:
    origin, years = evaluation.origin, evaluation.years
    command = (
        f"oca evaluate --years {years[0]}-{years[-1]} --level {evaluation.level} "
        f"--span {evaluation.span}{' --all-journals' * evaluation.lists_all} --out FILE.xlsx"
    )
    inputs = {
        "scielo": "SciELO's article records",
        "journals": "a journal workbook",
        "baselines": "a baselines file",
    }
    given = [words for name, words in inputs.items() if origin.get(name)]
    return [
        ("OpenAlex release", str(evaluation.release_date or "of unknown date")),
        ("Reference set", f"{evaluation.reference.kind}. {evaluation.reference.sentence}"),
        *(("Caution", caution) for caution in evaluation.cautions),
        ("Inputs", in_words(["OpenAlex's works", *given])),
        ("Years of publication", years_text(years)),
        ("Categories", f"OpenAlex's {evaluation.level}s, by each article's primary topic"),
        ("Citations counted", span_text(evaluation.span)),
        ("Journals in the data", f"{evaluation.journals:,} with articles in these years"),
        ("Types counted", in_words(origin["counted_types"])),
        ("Retracted works", "left out" if origin["exclude_retracted"] else "counted"),
        ("Articles needed for a rank", str(origin["min_publications"])),
        ("Made by", f"oca-assets {__version__}"),
        ("Command", command),
    ]


def _add_prose(book: Book, name: str, sections: Mapping[str, Passages]) -> None:
    sheet = book.add_sheet(name)
    sheet.set_column(0, 0, _TERM_WIDTH)
    sheet.set_column(1, 1, _TEXT_WIDTH)
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)
    heading = book.style(bold=True, font_size=15)
    term_style = book.style(bold=True, valign="top")
    text_style = book.style(text_wrap=True, valign="top")
    line = 0
    for title, passages in sections.items():
        book.write(sheet, line, 0, title, heading)
        for term, text in passages:
            line += 1
            sheet.set_row(line, LINE * lines_needed(text, _TEXT_WIDTH) + 5)
            book.write(sheet, line, 0, term, term_style)
            book.write(sheet, line, 1, text, text_style)
        line += 2
