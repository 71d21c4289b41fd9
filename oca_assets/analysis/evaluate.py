"""`oca evaluate`: the chosen journals' ranks, and what is shown beside them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from oca_assets.analysis import criteria
from oca_assets.analysis import evaluation_columns as columns
from oca_assets.analysis.absent_journals import absent_journals
from oca_assets.analysis.choice import (
    Named,
    category_key,
    chosen_journals,
    name_journals,
    own_categories,
    passed_through,
)
from oca_assets.analysis.explanations import Row
from oca_assets.analysis.spans import find_span
from oca_assets.analysis.years import require_years
from oca_assets.core.database import Relation, records
from oca_assets.core.display import MOST_ROWS
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.settings import Level
from oca_assets.core.text import years_text
from oca_assets.indicators.partial import LEAST_PCT
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.evaluation.evaluation import Choice, Evaluation
from oca_assets.publishing.evaluation.notes import known_journals
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.reference import reference_set_of
from oca_assets.publishing.words import ENGLISH, unscored
from oca_assets.schema.articles import COVERAGE, MERGED_DATA
from oca_assets.schema.citation_measures import JOURNAL_GRAPH_SCORES, JOURNAL_INDICATORS
from oca_assets.schema.evaluation import CHANGES, COLUMNS
from oca_assets.schema.indicators import COHORT_BASELINES, JOURNAL_SCORES, METRICS
from oca_assets.schema.profiles import ARTICLE_PROFILES, JOURNAL_PROFILES
from oca_assets.sources.criteria import read_criteria
from oca_assets.sources.journal_list import CATEGORY, read_journal_list
from oca_assets.storage.results import Results

_NUMBERS = ("INTEGER", "BIGINT", "DOUBLE")


def evaluate(
    results: Results, years: range, level: Level, span_name: str, choice: Choice
) -> Evaluation:
    db = results.db
    own_list = choice.journal_list and read_journal_list(choice.journal_list)
    period = _period(results, years, level, span_name)
    with_articles = period.rows(METRICS).select("publication_year").distinct().fetchall()
    known = known_journals(period, [year for year in years if (year,) in with_articles])
    named = name_journals(db, known, own_list) if own_list else None
    chosen = chosen_journals(period, known, choice, named)

    journals, in_scielo = period.journals, period.journals.filter("is_scielo = 1")
    # Whoever fetches some journals has chosen each of them.
    lists_all = (
        choice.all_journals or bool(results.origin.get("fetched")) or not db.count(in_scielo)
    )
    listed = db.store(
        (journals if lists_all or named else in_scielo).join(chosen, "journal_id", "semi")
    )
    absent = list(absent_journals(period, chosen, listed, lists_all, named is not None))
    if not absent and not db.count(listed):
        advice = "" if lists_all or named else "; --all-journals adds those outside SciELO"
        raise OcaError(f"no journal of {years_text(years)} is among those chosen{advice}")

    categories = None
    if own_list and named and own_list.has_categories:
        categories = own_categories(db, own_list, named)
    rows = columns.with_citation_graph(period, period.evaluate(listed, categories))
    rows = columns.with_journal_facts(period, rows, known)
    keys = db.from_records(({"journal_key": each.key} for each in absent), {"journal_key": "TEXT"})
    profiles = columns.profiles(period, listed.select("journal_id AS journal_key").union(keys))
    if profiles and results.origin.get("scielo"):
        rows = columns.with_profiles(db, rows, profiles[0])

    against = reference_set_of(results)
    found = Evaluation(
        rows=db.store(rows),
        by_year=_by_year(period, listed),
        profiles=profiles and profiles[0],
        profiles_by_year=profiles and profiles[1],
        absent=absent,
        unmatched_lines=named.unmatched if named else [],
        category_labels=period.category_labels,
        years=years,
        level=level,
        span=str(period.span.name),
        choice=choice,
        lists_all=lists_all,
        has_own_categories=categories is not None,
        journals=db.count(journals),
        provisional_years=period.provisional_years,
        empty_years=[year for year in years if (year,) not in with_articles],
        knows_retractions=period.retractions is not None,
        release_date=results.periods.release_date,
        reference=against,
        is_synthetic=results.home.is_synthetic or against.label.is_synthetic,
        origin=results.origin,
        citation=Citation.of(results),
        _db=db,
    )
    if own_list and named:
        found = _with_list(found, own_list.headings, named)
    if choice.criteria:
        found = _with_marks(found, choice.criteria)
    return _in_order(found)


def _with_list(found: Evaluation, headings: dict[str, str], named: Named) -> Evaluation:
    """The list's other columns pass through."""
    names: dict[str, str] = {}
    for name in (name for name in headings if name != CATEGORY):
        names[name] = columns.free_name(name, "list_", [*found.rows.columns, *names.values()])

    def cells(journal: str, category: str | None = None) -> Row:
        lines = named.lines[journal]
        lines = [line for line in lines if category_key(line) == category] or lines
        return {ours: passed_through(lines, name) for name, ours in names.items()}

    def categories(journal: str) -> list[str]:
        return sorted({line.cells.get(CATEGORY, "") for line in named.lines[journal]} - {""})

    keys = records(found.rows.select("journal_id, category_openalex_id"))
    texts = (key | cells(*key.values()) for key in keys)
    return replace(
        found,
        rows=columns.with_texts(found._db, found.rows, names.values(), texts),
        absent=[replace(a, cells=cells(a.key), categories=categories(a.key)) for a in found.absent],
        list_columns={ours: headings[name] for name, ours in names.items()},
    )


def _with_marks(found: Evaluation, path: Path) -> Evaluation:
    kinds = dict(zip(found.rows.columns, map(str, found.rows.types), strict=True))
    kinds |= {column.name: column.type for column in COLUMNS} | dict.fromkeys(CHANGES, "DOUBLE")
    rules = read_criteria(path, [name for name, kind in kinds.items() if kind in _NUMBERS])
    journals = list(_with_areas(found))
    criteria.refuse_unknown_areas(path, rules, {area for _, areas in journals for area in areas})
    marks = [list(criteria.marks(rules, *journal)) for journal in journals]
    names = {rule: columns.free_name(criteria.column_of(rule), "is_", kinds) for rule in rules}
    texts = (
        columns.key_of(row) | {names[mark.criterion]: mark.outcome for mark in own}
        for (row, _), own in zip(journals, marks, strict=True)
    )
    return replace(
        found,
        rows=columns.with_texts(found._db, found.rows, names.values(), texts),
        marks=[mark for own in marks for mark in own],
        criteria_columns={name: rule for rule, name in names.items()},
    )


def _with_areas(found: Evaluation) -> Iterator[tuple[Row, list[str]]]:
    """Each row, and each absent journal, with its subject areas and its categories in the list."""
    for row in records(found.rows):
        own = [row["category_id"]] if found.has_own_categories and row["category_id"] else []
        yield row | {"journal_key": row["journal_id"]}, [*(row.get("subject_areas") or ()), *own]
    pooled = [] if found.profiles is None else records(found.profiles)
    profiles = {row["journal_key"]: row for row in pooled}
    for journal in found.absent:
        row = profiles.get(journal.key, {}) | journal.as_row()
        yield row, [*row.get("subject_areas", ()), *journal.categories]


def _in_order(found: Evaluation) -> Evaluation:
    rows = found.rows
    if found.has_own_categories:
        rows = rows.select("* REPLACE (NULL::VARCHAR AS category_openalex_id)")
    rows = found._db.store(rows).order(
        "category_id, category_openalex_id, rank, is_comparable DESC, journal_title, journal_id"
    )
    return replace(found, rows=rows, _first_rows=records(rows.limit(MOST_ROWS + 1)))


def _period(results: Results, years: range, level: Level, span_name: str) -> Period:
    require_years(results, METRICS, years)
    results.require(
        METRICS,
        MERGED_DATA,
        optional=[COHORT_BASELINES, JOURNAL_SCORES, COVERAGE],
        if_current=[JOURNAL_INDICATORS, JOURNAL_GRAPH_SCORES],
    )
    for table in (ARTICLE_PROFILES, JOURNAL_PROFILES):
        results.add_current(table)
    period = Period(results, years, level, find_span(results.periods, span_name))
    if period.unscored_years:
        fault = ENGLISH.text(unscored(period.unscored_years, span_name))
        raise OcaError(f"{fault}; choose other years, or the span all_time")
    db = results.db
    if not db.count(period.journals) and db.count(period.partial.filter("works_count > 0")):
        cause = f"has no journal with {LEAST_PCT}% of its works in each year of {years_text(years)}"
        raise InputError(results.home, f"{cause}; its table partial_journals has the numbers")
    if not db.count(period.journals):
        raise InputError(results.home, f"has no journal articles of {years_text(years)}")
    return period


def _by_year(period: Period, listed: Relation) -> Relation | None:
    if not period.has(JOURNAL_SCORES):
        return None
    return period.results.db.query(
        "analysis/evaluation_by_year.sql",
        scores=period.rows(JOURNAL_SCORES),
        listed=listed,
        span=period.span,
        span_name=str(period.span.name),
        provisional_years=period.provisional_years,
    )
