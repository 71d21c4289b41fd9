"""The workbook's first sheet: what a committee decides from, one page wide."""

from collections.abc import Iterator
from dataclasses import replace

from oca_assets.core.database import records
from oca_assets.core.xlsx import Book
from oca_assets.publishing import sheets
from oca_assets.publishing.evaluation import headings
from oca_assets.publishing.evaluation.evaluation import Evaluation, Row
from oca_assets.publishing.evaluation.headings import column, figure, heading
from oca_assets.publishing.evaluation.notes import journal_notes
from oca_assets.publishing.report.words import COLLECTION_COUNTRIES
from oca_assets.publishing.sheets import GREY, INDENTED, Line, Page, Shown
from oca_assets.publishing.words import Words, retracted
from oca_assets.sources.countries import country_name_in

_QUARTILE_FILLS = {1: "#9DC3E6", 2: "#C5DCF0", 3: "#E8F1FA"}
_WHERE_PRESENT = {
    "coverage_pct": sheets.WHOLE_SHARE,
    "impact_2y": sheets.SCORE,
    "self_citation_pct": sheets.WHOLE_SHARE,
    "period_self_citation_pct": sheets.WHOLE_SHARE,
    "source_normalised_impact": sheets.SCORE,
    "mncs_without_self": sheets.SCORE,
}


def add_summary(book: Book, evaluation: Evaluation, words: Words) -> None:
    title = words("summary.title", years=evaluation.years)
    values = {"level": words.level(evaluation.level), "span": words.span(evaluation.span)}
    page = Page(
        words("sheets.summary"),
        f"{title} ({words('summary.provisional')})" if evaluation.provisional_years else title,
        list(_introduction(evaluation, words, values)),
        evaluation.cautions_in(words),
        headings.footer(words, evaluation.citation),
        above=("mncs", words("summary.basis", **values)),
    )
    columns = _columns(evaluation, words)
    sheets.add_page(book, page, columns, _lines(evaluation, words, columns))


def _columns(evaluation: Evaluation, words: Words) -> list[Shown]:
    """Narrow, since all of them must be legible across one printed page."""
    category = column(words, "category", 19)
    if not evaluation.has_own_categories:
        category = replace(category, heading=words.report["levels"][evaluation.level])
    beside = {
        key: heading(words, key, evaluation.years[-1])
        for key in _WHERE_PRESENT
        if key in evaluation.rows.columns
    }
    return [
        column(words, "journal_title", 30),
        column(words, "journal_issn", 10),
        category,
        figure(words, "journal_publications_count", 7.5),
        column(words, "verdict", 17, look=INDENTED),
        figure(words, "rank", 6),
        figure(words, "ranked_journals_count", 6),
        *headings.scores(words),
        *(
            Shown(key, text, max(map(len, text.splitlines())) + 1, _WHERE_PRESENT[key])
            for key, text in beside.items()
        ),
        Shown("our notes", heading(words, "notes"), 30, look=INDENTED),
        *(Shown(k, text, 18, is_printed=False) for k, text in evaluation.list_columns.items()),
    ]


def _introduction(evaluation: Evaluation, words: Words, values: dict[str, str]) -> Iterator[str]:
    choice, is_own = evaluation.choice, evaluation.has_own_categories
    who = words("summary.all" if evaluation.lists_all else "summary.scielo")
    if choice.journal_list:
        who = words("summary.list", file=choice.journal_list.name)
    if choice.collections:
        names = [_collection(code, words) for code in choice.collections]
        who += words("summary.collections", names=words.listed(names, "or"))
    if choice.countries:
        names = [country_name_in(code, words.language) for code in choice.countries]
        who += words("summary.countries", names=words.listed(names, "or"))
    if evaluation.has_ranks:
        who += words("summary.among_listed" if is_own else "summary.among_all", **values)
    release = evaluation.release_date or words("undated")
    rows = words("summary.rows_of_list" if is_own else "summary.rows", **values)
    yield f"{words('summary.what', who=who, release=release, **values)} {rows}"
    yield f"{words('summary.mncs', **values)} {evaluation.reference.sentence_in(words)}"
    names = ["interval", *["could_be"] * evaluation.has_ranks, "see_method"]
    yield " ".join(words(f"summary.{name}") for name in names)
    yield evaluation.citation.line(words)


def _collection(code: str, words: Words) -> str:
    country = COLLECTION_COUNTRIES.get(code)
    name = (
        country_name_in(country, words.language)
        if country
        else words.report["collections"].get(code)
    )
    return f"{name} ({code})" if name else code


def _lines(evaluation: Evaluation, words: Words, columns: list[Shown]) -> Iterator[Line]:
    greyed = {column.key: {**GREY, "bold": False} for column in columns}
    notes = [(row, _notes(row, evaluation, words)) for row in records(evaluation.rows)]
    notes += [
        (a.as_row(), iter([words("notes.absent", reason=a.cause)])) for a in evaluation.absent
    ]
    before: object = ()
    for row, own in notes:
        category = evaluation.category_of(row)
        cells = headings.with_shown_intervals(row) | {
            "journal_title": row["journal_title"] or row["journal_id"],
            "category": category,
            "verdict": words.standing(row),
            "our notes": " ".join(own) or None,
        }
        fill = _QUARTILE_FILLS.get(row.get("quartile") or 0)
        looks = {"verdict": {"bg_color": fill}} if fill else {}
        yield Line(cells, category != before, looks if row.get("is_comparable") else greyed)
        before = category


def _notes(row: Row, evaluation: Evaluation, words: Words) -> Iterator[str]:
    if row["unranked_reason"] in ("no_score", "no_category"):
        yield words(f"notes.{row['unranked_reason']}")
    if not row["is_comparable"]:
        yield words("notes.too_few", count=evaluation.origin["min_publications"])
    if count := row["retracted_count"]:
        yield f"{words.text(retracted(count, evaluation.origin['exclude_retracted']))}."
    if row["rank"] and not row["quartile"]:
        yield words("notes.no_quartile")
    share = row["publications_in_category_pct"]
    if share is not None and (not row["is_main_category"] or share < 50):
        name = "notes.share_largest" if row["is_main_category"] else "notes.share"
        yield words(name, share=f"{share:.0f}", level=words.level(evaluation.level))
    years = len(evaluation.years) - len(evaluation.empty_years)
    yield from journal_notes(row, years, evaluation.release_date, words)
