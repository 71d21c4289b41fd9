"""`oca explain` for a journal, a country or an institution: which one is meant, and its answer."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from oca_assets.analysis.explain_citations import explain_citations
from oca_assets.analysis.explain_entity import ENTITY_TABLES, EntityExplanation, explain_entity
from oca_assets.analysis.explain_journal import explain_journal, work_scores
from oca_assets.analysis.explain_period import PeriodExplanation, explain_period
from oca_assets.analysis.explanations import JournalExplanation
from oca_assets.analysis.find_entity import find_countries, find_organisations, institution_id
from oca_assets.analysis.find_journal import find_journals
from oca_assets.analysis.matches import PLURALS, Kind, Match, the_one
from oca_assets.analysis.scanned_works import scanned_works
from oca_assets.analysis.spans import find_span
from oca_assets.analysis.years import require_years
from oca_assets.core.errors import NoMatch, OcaError
from oca_assets.core.settings import Level
from oca_assets.core.text import suggestion
from oca_assets.publishing.evaluation.period import Period
from oca_assets.schema.articles import ARTICLE_LINKS, COVERAGE, MERGED_DATA
from oca_assets.schema.indicators import COHORT_BASELINES, JOURNAL_SCORES, METRICS
from oca_assets.schema.observatory import ENTITY_METRICS
from oca_assets.schema.sources import JOURNAL_IDENTITIES
from oca_assets.sources.countries import country_codes
from oca_assets.storage.results import Results

Explanation = JournalExplanation | PeriodExplanation | EntityExplanation

QUICK_IS_FOR_JOURNALS = "--quick applies only to a journal; leave it out"


def open_period(results: Results, years: range, level: Level, span_name: str) -> Period:
    require_years(results, METRICS, years)
    results.require(
        *(METRICS, MERGED_DATA, ARTICLE_LINKS),
        optional=[JOURNAL_SCORES, COHORT_BASELINES, COVERAGE],
        if_current=[JOURNAL_IDENTITIES],
    )
    return Period(results, years, level, find_span(results.periods, span_name))


def explain(
    period: Period,
    text: str,
    kind: Kind | None,
    pooled: bool,
    quick: bool,
    asked_level: Level | None,
) -> Explanation:
    """With `pooled`, a journal's years are also taken together.

    `quick` leaves the citation graph unread.
    """
    subject = find_subject(period.results, text, kind)
    if subject.kind != "journal":
        if asked_level not in (None, "subfield"):
            raise OcaError(
                f"{PLURALS[subject.kind]} are scored by subfield alone; leave out --level"
            )
        if quick:
            raise OcaError(QUICK_IS_FOR_JOURNALS)
        return explain_entity(period, subject)
    scanned = scanned_works(period, subject.id)
    scored = work_scores(period, subject.id)
    years = [explain_journal(period, subject, year, scanned, scored) for year in period.years]
    citations = None if quick else explain_citations(period.results, subject.id, period.years)
    return replace(explain_period(period, years) if pooled else years[0], citations=citations)


def find_subject(results: Results, text: str, kind: Kind | None) -> Match:
    """An id or a whole name goes before part of a name, and then a journal before the others."""
    if kind not in (None, *get_args(Kind)):
        raise OcaError(f"{kind} is no kind of subject; {suggestion(str(kind), get_args(Kind))}")
    found: list[Match] = []
    # CL is Chile, and no part of "Clinics".
    is_country_code = kind in (None, "country") and len(text) <= 3 and text in country_codes()
    for matches in _matches(results, text, kind):
        if exact := [match for match in matches if match.is_exact]:
            found = exact
            break
        found = found or ([] if is_country_code else matches)
    if found:
        return the_one(found, text)
    if results.has(ENTITY_METRICS) or kind == "journal":
        raise NoMatch(f"no {kind or 'journal, country or institution'} here matches {text!r}")
    advice = "countries and institutions need `oca run --observatory` for these years"
    if kind or is_country_code or institution_id(results.db, text):
        raise OcaError(f"{results.home.path}: {advice}")
    raise OcaError(f"no journal here matches {text!r}; {advice}")


def _matches(results: Results, text: str, kind: Kind | None) -> Iterator[list[Match]]:
    if kind in (None, "journal"):
        yield find_journals(results, text)
    if kind != "journal":
        results.require(if_current=ENTITY_TABLES)
        if all(map(results.has, ENTITY_TABLES)):
            if kind != "institution":
                yield find_countries(results.db, text)
            if kind != "country":
                yield find_organisations(results, text)
