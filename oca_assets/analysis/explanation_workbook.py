"""A journal's explanation as a workbook for its editor, and as a short table."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from oca_assets.analysis.explain_period import PeriodExplanation
from oca_assets.analysis.explanations import (
    JournalExplanation,
    JournalScores,
    LeftOut,
    OfAJournal,
    Row,
)
from oca_assets.core.display import MOST_ROWS, Glance
from oca_assets.core.errors import InputError
from oca_assets.core.outputs import Output
from oca_assets.core.text import short
from oca_assets.core.xlsx import Book
from oca_assets.publishing import words as phrases
from oca_assets.publishing.evaluation import headings
from oca_assets.publishing.evaluation.headings import column, figure
from oca_assets.publishing.sheets import BOLD, COUNT, INDENTED, Line, Page, add_page, add_prose
from oca_assets.publishing.words import ENGLISH, Words


def output_for(path: Path) -> Output:
    """Fails at once if the file may not be written."""
    if path.suffix.lower() != ".xlsx":
        raise InputError(path, "must be a file whose name ends in .xlsx")
    output = Output(path.parent, "oca explain")
    output.check([path.name])
    return output


def write_explanation(journal: OfAJournal, path: Path, words: Words) -> None:
    assert isinstance(journal, JournalExplanation | PeriodExplanation)
    years = _years(journal)
    title = words("explanation.title", journal=journal.title, years=[y.year for y in years])
    cautions = list(_cautions(journal, words))

    def page(name: str, *introduction: str) -> Page:
        return Page(
            words(f"sheets.{name}"),
            title,
            introduction,
            cautions,
            headings.footer(words, years[0].citation),
        )

    first = years[0]
    what = words(
        "explanation.what",
        level=words.level(first.level),
        span=words.span(first.span),
        release=first.release_date or words("undated"),
    )
    year = figure(words, "publication_year", 7)
    named = [column(words, "title", 60), column(words, "doi", 48), column(words, "work", 18), year]
    with output_for(path).writing() as aside:
        book = Book(aside / path.name)
        add_page(
            book,
            page("figures", what, first.reference.sentence_in(words), words("summary.interval")),
            [
                column(words, "publication_year", 18),
                figure(words, "journal_publications_count", 8),
                *headings.scores(words),
                column(words, "category", 26, look=INDENTED),
                figure(words, "rank", 7),
                figure(words, "ranked_journals_count", 7),
                column(words, "verdict", 20, look=INDENTED),
                column(words, "notes", 34),
            ],
            (Line(row, "category" in row) for row in _figures(journal, words)),
        )
        add_page(
            book,
            page("articles", words("explanation.score"), words("explanation.top")),
            [
                *named,
                column(words, "category", 24, look=INDENTED),
                column(words, "citations", 9, number_format=COUNT),
                figure(words, "cohort_mean", 11),
                figure(words, "score", 9, BOLD),
                figure(words, "pp_top_10pct", 8),
            ],
            map(Line, _articles(journal)),
        )
        none = [] if journal.left_out else [words("explanation.none")]
        add_page(
            book,
            page("left_out", f"{words('explanation.left_out')}.", *none),
            [*named, column(words, "reason", 55, look=INDENTED)],
            (
                Line(
                    asdict(item)
                    | {"work": short(item.id), "publication_year": item.own_year}
                    | {"reason": _reason(item, first, words)}
                )
                for item in journal.left_out
            ),
        )
        add_prose(
            book, words("sheets.release"), {words("origin.title"): first.citation.passages(words)}
        )
        book.close()


def glance(journal: OfAJournal) -> Glance:
    assert isinstance(journal, JournalExplanation | PeriodExplanation)
    years, names = (
        _years(journal),
        ("journal_publications_count", "mncs", "mncs_lower", "mncs_upper", "pp_top_10pct"),
    )
    rows = [
        (row["publication_year"], *map(row.get, names), row.get("verdict"), row.get("category"))
        for row in _figures(journal, ENGLISH)
    ]
    title = ENGLISH("explanation.title", journal=journal.title, years=[y.year for y in years])
    counts = f".works has {len(journal.works):,}, and .left_out has {len(journal.left_out):,}."
    return Glance(
        f"{title}, by {years[0].level}, {years[0].span}",
        ("year", "articles", "MNCS", "from", "to", "top 10%", "quartile", "category"),
        rows[-MOST_ROWS:],
        [counts, years[0].reference.sentence, *_cautions(journal, ENGLISH)],
    )


def _years(journal: JournalExplanation | PeriodExplanation) -> list[JournalExplanation]:
    return journal.years if isinstance(journal, PeriodExplanation) else [journal]


def _cautions(journal: JournalExplanation | PeriodExplanation, words: Words) -> Iterator[str]:
    years = _years(journal)
    first = years[0]
    if first.citation.is_synthetic or first.reference.label.is_synthetic:
        yield words("cautions.synthetic")
    yield from words.provisional([each.year for each in years if each.is_provisional], first.span)
    if count := sum(each.retracted_count or 0 for each in years):
        yield f"{words.text(phrases.retracted(count, first.excludes_retracted))}."
    if isinstance(journal, PeriodExplanation) and journal.unscored_years:
        reason = phrases.unscored(journal.unscored_years, first.span)
        yield words("explanation.not_pooled", reason=reason)
    if not first.has_scan:
        yield words("explanation.without_scan")


def _figures(journal: JournalExplanation | PeriodExplanation, words: Words) -> Iterator[Row]:
    """Each year's, and then the period's in each of the journal's categories."""
    for year in _years(journal):
        note = year.no_score and words(f"explanation.{year.no_score}")
        if year.scores and not year.scores.is_comparable:
            note = words.report["few"]
        own = {"publication_year": str(year.year), "journal_publications_count": len(year.works)}
        yield own | _scores(year.scores) | {"notes": note}
    if isinstance(journal, PeriodExplanation):
        for row in journal.ranks:
            yield headings.with_shown_intervals(row) | {
                "publication_year": words("explanation.all_years"),
                "category": journal.category_labels[row["category_openalex_id"]],
                "verdict": words.standing(row),
                "notes": None if row["is_comparable"] else words.report["few"],
            }


def _scores(scores: JournalScores | None) -> Row:
    row: Row = {}
    for name in ("mncs", "pp_top_10pct") if scores else ():
        score = getattr(scores, name)
        row |= {name: score.published, f"{name}_lower": score.lower, f"{name}_upper": score.upper}
    return headings.with_shown_intervals(row)


def _articles(journal: JournalExplanation | PeriodExplanation) -> Iterator[Row]:
    for work in journal.works:
        weight = work.top_10pct_weight
        yield asdict(work) | {
            "work": short(work.work_id),
            "publication_year": work.year,
            "category": work.category_name,
            "pp_top_10pct": None if weight is None else 100 * weight,
        }


def _reason(item: LeftOut, journal: JournalExplanation, words: Words) -> str:
    name, kind = item.reason, item.work_type
    if item.reason == "elsewhere":
        name = "other_year" if item.journal_id == journal.journal_id else "other_journal"
    elif item.reason == "not_countable" and item.is_retracted:
        name = "retracted"
    elif item.non_research_type:  # it would not count even if OpenAlex had it
        name, kind = "not_research", item.non_research_type
    elif item.reason == "not_countable" and kind and kind not in journal.counted_types:
        name = "type"
    return words(
        f"left_out_because.{name}",
        type=words.term("types", kind or words.report["unknown"]),
        journal=short(item.journal_id),
        years=[item.year or 0],
    )
