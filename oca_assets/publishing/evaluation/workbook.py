"""The workbook to hand round: a summary, the criteria, the profiles, the detail and the method."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from oca_assets import __version__
from oca_assets.core.xlsx import Book
from oca_assets.publishing.evaluation.criteria_sheet import add_criteria
from oca_assets.publishing.evaluation.evaluation import Evaluation
from oca_assets.publishing.evaluation.headings import column, footer
from oca_assets.publishing.evaluation.profile_sheets import add_profiles
from oca_assets.publishing.evaluation.summary_sheet import add_summary
from oca_assets.publishing.sheets import INDENTED, Line, Page, Passages, add_page, add_prose
from oca_assets.publishing.words import Words
from oca_assets.schema.evaluation import CHANGES, COLUMNS

_WIDTHS = {"journal_id": 34, "journal_title": 44, "category_id": 30, "category_openalex_id": 34}


def write_workbook(evaluation: Evaluation, words: Words, path: Path) -> None:
    book, choice = Book(path), evaluation.choice
    add_summary(book, evaluation, words)
    if choice.criteria:
        add_criteria(book, evaluation, words, choice.criteria.name)
    if evaluation.profiles is not None and evaluation.profiles_by_year is not None:
        add_profiles(book, evaluation, words, evaluation.profiles, evaluation.profiles_by_year)
    if evaluation.unmatched_lines and choice.journal_list:
        _add_lines(book, evaluation, words, choice.journal_list.name)
    for name, rows in (("detail", evaluation.rows), ("by_year", evaluation.by_year)):
        if rows is not None:
            sheet = words(f"sheets.{name}")
            book.add_table(sheet, rows.columns, rows.iter_rows(), _WIDTHS, fixed_columns=2)
    add_prose(book, words("sheets.method"), _method(evaluation, words))
    add_prose(book, words("sheets.release"), {words("origin.title"): _release(evaluation, words)})
    book.close()


def _add_lines(book: Book, evaluation: Evaluation, words: Words, file: str) -> None:
    columns = [
        column(words, "line", 8, number_format="0"),
        column(words, "text", 60, look=INDENTED),
        column(words, "reason", 60),
    ]
    lines = (
        Line({"line": line.number, "text": line.text, "reason": words.text(line.cause)})
        for line in evaluation.unmatched_lines
    )
    add_page(
        book,
        Page(
            words("sheets.lines"),
            words("lines.title", file=file),
            footer=footer(words, evaluation.citation),
        ),
        columns,
        lines,
    )


def _types(evaluation: Evaluation, words: Words, last: str) -> str:
    return words.listed([words.term("types", t) for t in evaluation.origin["counted_types"]], last)


def _retracted(evaluation: Evaluation, words: Words) -> str:
    return words("left_out" if evaluation.origin["exclude_retracted"] else "counted")


def _method(evaluation: Evaluation, words: Words) -> dict[str, Passages]:
    values = {
        "years": evaluation.years,
        "last": str(evaluation.years[-1]),
        "level": words.level(evaluation.level),
        "span": words.span(evaluation.span),
        "types": _types(evaluation, words, "or"),
        "retracted": _retracted(evaluation, words),
        "floor": evaluation.origin["min_publications"],
        "reference": evaluation.reference.sentence_in(words),
    }

    def filled(*groups: dict[str, str]) -> Passages:
        return [(term, words.fill(text, **values)) for own in groups for term, text in own.items()]

    present = (
        *evaluation.rows.columns,
        "among_listed" if evaluation.has_own_categories else "among_all",
    )
    passages = (own for group, own in words.own["passages"].items() if group in present)
    sections = {words("method_sheet.how"): filled(*passages)}
    if "english_pct" in present:
        sections[words("method_sheet.profile")] = filled(words.own["profile_passages"])
    return sections | {words("method_sheet.columns"): _columns(evaluation, words)}


def _columns(evaluation: Evaluation, words: Words) -> Iterator[tuple[str, str]]:
    ours = {column.name: column.meaning.replace("`", "") for column in COLUMNS}
    ours |= words.own["columns"]
    ours |= {name: words("method_sheet.change_column", name=of) for name, of in CHANGES.items()}
    if file := evaluation.choice.journal_list:
        ours |= dict.fromkeys(
            evaluation.list_columns, words("method_sheet.other_column", file=file.name)
        )
    if file := evaluation.choice.criteria:
        for name, criterion in evaluation.criteria_columns.items():
            ours[name] = words("method_sheet.criterion_column", row=criterion.row, file=file.name)
    for name in evaluation.rows.columns:
        yield name, ours.get(name) or words("method_sheet.workbook_column")


def _release(evaluation: Evaluation, words: Words) -> Passages:
    origin, reference = evaluation.origin, evaluation.reference
    facts = [
        ("reference", f"{reference.kind}. {reference.sentence_in(words)}"),
        *(("caution", caution) for caution in evaluation.cautions_in(words)),
        ("years", words.years(evaluation.years)),
        ("categories", words("origin.categories_are", level=words.level(evaluation.level))),
        ("span", words.span(evaluation.span)),
        ("journals_in_data", words("origin.with_articles", count=evaluation.journals)),
        ("types", _types(evaluation, words, "and")),
        ("retracted", _retracted(evaluation, words)),
        ("floor", str(origin["min_publications"])),
        ("made_by", f"oca-assets {__version__}"),
        ("command", _command(evaluation, words)),
    ]
    return [
        (words.report["release"], str(evaluation.release_date or words("undated"))),
        *evaluation.citation.passages(words),
        *((words(f"origin.{name}"), text) for name, text in facts),
    ]


def _command(evaluation: Evaluation, words: Words) -> str:
    choice, years = evaluation.choice, evaluation.years
    options: dict[str, Sequence[str]] = {
        "--edition": [name] if (name := evaluation.citation.edition) else [],
        "--years": [f"{years[0]}-{years[-1]}"],
        "--level": [evaluation.level],
        "--span": [evaluation.span],
        "--collection": choice.collections,
        "--country": choice.countries,
        "--list": [choice.journal_list.name] if choice.journal_list else [],
        "--criteria": [choice.criteria.name] if choice.criteria else [],
        "--language": [words.language] * (words.language != "en"),
    }
    typed = [word for flag, values in options.items() for value in values for word in (flag, value)]
    typed += ["--all-journals"] * (evaluation.lists_all and not choice.journal_list)
    return shlex.join(["oca", "evaluate", *typed, "--out", "FILE.xlsx"])
