"""The workbook's first sheet: what a committee decides from, one page wide."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from oca_assets.core.text import years_text
from oca_assets.core.xlsx import Book
from oca_assets.publishing.evaluation.evaluation import AbsentJournal, Evaluation
from oca_assets.publishing.evaluation.wording import (
    has_width,
    quartile_text,
    retracted_text,
    span_text,
)

Row = dict[str, Any]

LINE = 14.5  # points
_GREY = "#666666"
_QUARTILE_FILLS = {1: "#9DC3E6", 2: "#C5DCF0", 3: "#E8F1FA"}
_LACKING_SHARE = 0.1  # of a journal's SciELO articles, from which the note gives their number


@dataclass(frozen=True)
class _Shown:
    key: str
    heading: str
    width: float
    number_format: str | None = None  # None for text


_COUNT, _SCORE, _SHARE, _WHOLE_SHARE = "#,##0", "0.00", '0.0"%"', '0"%"'
# Narrow, since all of them must be legible across one printed page.
_COLUMNS = (
    _Shown("journal_title", "Journal", 30),
    _Shown("journal_issn", "ISSN", 10),
    _Shown("category", "{level}", 19),
    _Shown("journal_publications_count", "Articles", 7.5, _COUNT),
    _Shown("verdict", "Quartile", 17),
    _Shown("rank", "Rank", 6, _COUNT),
    _Shown("ranked_journals_count", "Out\nof", 6, _COUNT),
    _Shown("mncs", "MNCS", 6.5, _SCORE),
    _Shown("mncs_lower", "MNCS\nfrom", 6.5, _SCORE),
    _Shown("mncs_upper", "MNCS\nto", 6.5, _SCORE),
    _Shown("pp_top_10pct", "In top\n10%", 7.5, _SHARE),
    _Shown("pp_top_10pct_lower", "Top\n10%\nfrom", 7, _SHARE),
    _Shown("pp_top_10pct_upper", "Top\n10%\nto", 7, _SHARE),
    _Shown("coverage_pct", "Coverage", 9, _WHOLE_SHARE),
    _Shown("impact_2y", "2-year\nimpact\n{year}", 7, _SCORE),
    _Shown("self_citation_pct", "Self-\ncitations\n{year}", 8.5, _WHOLE_SHARE),
    _Shown("source_normalised_impact", "Source-\nnormalised\nimpact\n{year}", 10.5, _SCORE),
    _Shown("mncs_without_self", "All-time\nMNCS\nwithout self-\ncitations", 12, _SCORE),
    _Shown("notes", "Notes", 30),
)


def lines_needed(text: str, width: float) -> int:
    """Excel does not fit a row's height to its text until the row is edited."""
    return max(1, len(textwrap.wrap(text, int(width))))


def add_summary(book: Book, evaluation: Evaluation) -> None:
    present = {*evaluation.rows.columns, "category", "verdict", "notes"}
    columns = [column for column in _COLUMNS if column.key in present]
    sheet = book.add_sheet("Summary")
    for position, column in enumerate(columns):
        sheet.set_column(position, position, column.width)

    title = f"Journal evaluation, {years_text(evaluation.years)}"
    book.write(sheet, 0, 0, title, book.style(bold=True, font_size=15))
    warning = book.style(bold=True, font_color="#B45309")
    above = [
        *((text, None) for text in _introduction(evaluation)),
        *((text, warning) for text in evaluation.cautions),
    ]
    for line, (text, style) in enumerate(above, 1):
        book.write(sheet, line, 0, text, style)

    header = line = len(above) + 2
    # Above the scores, and printed with the header on every page.
    basis = f"Scores by {evaluation.level}, on {span_text(evaluation.span)}"
    scores = [column.key for column in columns].index("mncs")
    book.write(sheet, header - 1, scores, basis, book.style(bold=True))
    names = {"level": evaluation.level.capitalize(), "year": evaluation.years[-1]}
    headings = [column.heading.format(**names) for column in columns]
    # A line more than the words need, for the filter's buttons.
    tallest = max(len(heading.splitlines()) for heading in headings)
    sheet.set_row(header, LINE * (tallest + 1))
    dark = {"bold": True, "font_color": "white", "bg_color": "#1F3864", "text_wrap": True}
    for position, column in enumerate(columns):
        style = book.style(**dark, valign="top", **_alignment(column))
        book.write(sheet, header, position, headings[position], style)

    styles: dict[tuple[int | None, bool, bool], list[Any]] = {}
    category = None
    for line, row in enumerate(_rows(evaluation), header + 1):
        is_first = category != row.get("category_openalex_id")
        category = row.get("category_openalex_id")
        look = (row.get("quartile"), bool(row.get("is_comparable")), is_first)
        if look not in styles:
            styles[look] = [book.style(**_style(column, *look)) for column in columns]
        texts = [(row.get(c.key) or "", c.width) for c in columns if not c.number_format]
        sheet.set_row(line, LINE * max(lines_needed(*text) for text in texts) + 2)
        for position, column in enumerate(columns):
            book.write(sheet, line, position, row.get(column.key), styles[look][position])

    sheet.autofilter(header, 0, line, len(columns) - 1)
    sheet.freeze_panes(header + 1, 1)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.set_margins(0.4, 0.4, 0.5, 0.6)
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(header - 1, header)
    mark = ", provisional" if evaluation.provisional_years else ""
    sheet.set_footer(f"&L{title}{mark}&RPage &P of &N")


def _introduction(evaluation: Evaluation) -> Iterator[str]:
    listed = "All journals" if evaluation.lists_all else "The SciELO journals"
    has_ranks = evaluation.reference.kind != "baselines"
    ranked = f", ranked among all journals in their {evaluation.level}" if has_ranks else ""
    yield (
        f"{listed}{ranked}, on {span_text(evaluation.span)}. "
        f"OpenAlex release {evaluation.release_date or 'of unknown date'}. "
        f"A journal has a row for each of its main {evaluation.level}s, with the same scores."
    )
    yield (
        f"MNCS is how often its articles are cited, against others of their year and "
        f"{evaluation.level}. {evaluation.reference.sentence}"
    )
    yield (
        "“From” and “to” are the 95% stability interval. "
        + ("“Could be” names the other quartiles within it; Q1 is the top quarter. " * has_ranks)
        + "The sheet “Method” explains every column."
    )


def _alignment(column: _Shown) -> dict[str, object]:
    if column.number_format:
        return {"align": "right"}
    return {"align": "left", "indent": int(column.key in ("verdict", "notes"))}


def _style(
    column: _Shown, quartile: int | None, is_comparable: bool, is_first: bool
) -> dict[str, object]:
    line_above = "#1F3864" if is_first else "#DDDDDD"
    style = {**_alignment(column), "valign": "top", "top": 1, "top_color": line_above}
    if column.number_format:
        style["num_format"] = column.number_format
    else:
        style["text_wrap"] = True
    if not is_comparable or column.key.endswith(("_lower", "_upper")):
        style["font_color"] = _GREY
    elif column.key in ("mncs", "pp_top_10pct"):
        style["bold"] = True
    if column.key == "verdict" and quartile in _QUARTILE_FILLS:
        style["bg_color"] = _QUARTILE_FILLS[quartile]
    return style


def _rows(evaluation: Evaluation) -> Iterator[Row]:
    names = evaluation.rows.columns
    for values in evaluation.rows.iter_rows():
        row = dict(zip(names, values, strict=True))
        row["journal_title"] = row["journal_title"] or row["journal_id"]
        row["category"] = evaluation.category_labels[row["category_openalex_id"]]
        row["verdict"] = "Not ranked"
        if row["rank"]:
            quartiles = (row["quartile"], row["quartile_best"], row["quartile_worst"])
            row["verdict"] = quartile_text(*quartiles)
        for score in ("mncs", "pp_top_10pct"):
            if not has_width(row[f"{score}_lower"], row[f"{score}_upper"]):
                row[f"{score}_lower"] = row[f"{score}_upper"] = None
        yield row | {"notes": " ".join(_notes(row, evaluation)) or None}
    yield from map(_absent_row, evaluation.absent)


def _notes(row: Row, evaluation: Evaluation) -> Iterator[str]:
    if row["unranked_reason"] == "no_score":
        yield "The baselines file lacks figures for some of its articles."
    if not row["is_comparable"]:
        yield f"Too few articles: {evaluation.origin['min_publications']} are needed."
    if retracted := row["retracted_count"]:
        yield f"{retracted_text(retracted, evaluation.origin['exclude_retracted'])}."
    if row["rank"] and not row["quartile"]:
        yield "A quartile needs 4 ranked journals."
    if not row["is_main_category"] or row["publications_in_category_pct"] < 50:
        largest = ", its largest" if row["is_main_category"] else ""
        share = row["publications_in_category_pct"]
        yield f"{share:.0f}% of its articles are in this {evaluation.level}{largest}."
    years = len(evaluation.years) - len(evaluation.empty_years)
    if row["publication_years_count"] < years:
        yield f"It has articles in {row['publication_years_count']} of the {years} years."
    if articles := row["scielo_articles_count"]:
        lacking = articles - row["scielo_found_count"]
        if lacking >= _LACKING_SHARE * articles:
            yield f"Not found in OpenAlex: {lacking:,} of its {articles:,} SciELO articles."


def _absent_row(journal: AbsentJournal) -> Row:
    return {
        "journal_title": journal.title,
        "journal_issn": journal.issn,
        "verdict": "Not ranked",
        "coverage_pct": journal.coverage_pct,
        "notes": f"No figures: {journal.reason}.",
    }
