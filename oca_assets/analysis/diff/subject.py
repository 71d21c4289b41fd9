"""How one journal, country or institution moved, and why."""

from dataclasses import dataclass, replace

from oca_assets.analysis.diff.parts import Scored, grown_means
from oca_assets.analysis.diff.standings import entity_standings
from oca_assets.analysis.explain_entity import ENTITY_TABLES
from oca_assets.analysis.explanations import Row
from oca_assets.analysis.matches import Match
from oca_assets.analysis.years import require_years
from oca_assets.core.database import Relation, records
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.sql import literal
from oca_assets.core.text import short, years_text
from oca_assets.publishing.evaluation.period import Period
from oca_assets.schema.articles import JOURNAL_WORKS, MERGED_DATA
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.schema.observatory import ENTITY_METRICS
from oca_assets.storage.results import Results, Selection


@dataclass(frozen=True)
class Standing:
    """In one category."""

    row: Row  # as in `Diff.quartile_changes`
    passed_by: Relation  # the rivals that are above it now, and were not
    passed: Relation  # those that were above it, and are not


@dataclass(frozen=True)
class Move:
    subject: Match
    old_id: str  # which differs where OpenAlex or a correction has changed it
    old_mncs: float | None
    new_mncs: float | None
    old_count: int
    new_count: int
    # They add up to the change: `works`, `citations`, `baselines` and `period`.
    parts: dict[str, float]
    common: Row | None  # as in `Diff.changes`, over the years that both periods have
    standings: list[Standing]
    gained: Relation  # in those years, each with `why` it did not count in the old results
    lost: Relation  # each with `why` it does not count in the new


def journal_move(
    old: Period, new: Period, subject: Match, standings: Relation, renamed: Relation
) -> Move:
    pairs = renamed.filter(f"{literal(subject.id)} IN (old_id, new_id)").fetchall()
    old_id, new_id = pairs[0] if pairs else (subject.id, subject.id)
    return _move(old, new, replace(subject, id=old_id), replace(subject, id=new_id), standings)


def entity_move(old: Period, new: Period, subject: Match) -> Move:
    old, new = _of_entities(old), _of_entities(new)
    return _move(old, new, subject, subject, entity_standings(old, new, subject))


def _of_entities(period: Period) -> Period:
    """They are scored by subfield, whichever levels the journals have."""
    selection = Selection(period.years[0], period.years[-1], ["subfield"])
    results = Results(period.results.home, period.results.db, selection)
    results.require(MERGED_DATA, if_current=ENTITY_TABLES)
    if not all(map(results.has, ENTITY_TABLES)):
        cause = "has no countries or institutions; `oca run --observatory` builds them"
        raise InputError(results.home, cause)
    require_years(results, ENTITY_METRICS, period.years)
    results.add_current(COHORT_BASELINES)
    return replace(period, results=results, level="subfield")


def _move(old: Period, new: Period, was: Match, subject: Match, standings: Relation) -> Move:
    db = new.results.db
    before, after = db.store(Scored(old).of(was)), db.store(Scored(new).of(subject))
    (old_count, old_mncs), (new_count, new_mncs) = (
        rows.aggregate("count(*), unit_mean(normalised_score(citations, mean), weight)").fetchall()[
            0
        ]
        for rows in (before, after)
    )
    if not old_count + new_count:
        years = years_text({*old.years, *new.years})
        raise OcaError(f"{short(subject.name)} has no scored works of {years} in either results")
    years_in_both = range(max(old.years[0], new.years[0]), min(old.years[-1], new.years[-1]) + 1)
    in_both = f"publication_year BETWEEN {years_in_both.start} AND {years_in_both.stop - 1}"
    before, after = before.filter(in_both), after.filter(in_both)
    common = None
    if years_in_both:
        growth = grown_means(Scored(old.of(years_in_both)), Scored(new.of(years_in_both)))
        rows = db.query("analysis/diff/parts.sql", old=before, new=after, growth=growth)
        common = next(iter(records(rows)), None)
    own = records(standings.filter(f"journal_id = {literal(subject.id)}").order("category_id"))
    return Move(
        subject=subject,
        old_id=was.id,
        old_mncs=old_mncs,
        new_mncs=new_mncs,
        old_count=old_count,
        new_count=new_count,
        parts={} if None in (old_mncs, new_mncs) else _parts(new_mncs - old_mncs, common, old, new),
        common=common,
        standings=[_standing(standings, row) for row in own],
        gained=_elsewhere(after.join(before, "work_id", "anti"), old, subject, years_in_both),
        lost=_elsewhere(before.join(after, "work_id", "anti"), new, subject, years_in_both),
    )


def _parts(change: float, common: Row | None, old: Period, new: Period) -> dict[str, float]:
    """The change of period has what the years in both periods do not account for."""
    columns = {
        "works": "from_works",
        "citations": "from_relative_citations",
        "baselines": "from_relative_baseline",
    }
    parts = {name: (common or {}).get(column) or 0.0 for name, column in columns.items()}
    return parts | {"period": change - sum(parts.values()) if old.years != new.years else 0.0}


def _standing(standings: Relation, own: Row) -> Standing:
    rivals = standings.filter(f"category_openalex_id = {literal(own['category_openalex_id'])}")
    if None in (own["old_rank"], own["new_rank"]):
        rivals = rivals.limit(0)
    was_above, is_above = (
        f"coalesce({rank} < {literal(own[rank])}, false)" for rank in ("old_rank", "new_rank")
    )
    return Standing(
        own,
        passed_by=rivals.filter(f"{is_above} AND NOT {was_above}").order("new_rank, journal_id"),
        passed=rivals.filter(f"{was_above} AND NOT {is_above}").order("old_rank, journal_id"),
    )


def _elsewhere(works: Relation, other: Period, subject: Match, years: range) -> Relation:
    db = other.results.db
    uncounted = other.works_in_journals
    of_all_years = Results(other.results.home, db, Selection())
    of_all_years.add_current(MERGED_DATA)
    rows = db.query(
        "analysis/diff/elsewhere.sql",
        works=works,
        merged=of_all_years.rows(MERGED_DATA),
        uncounted=db.empty(JOURNAL_WORKS.types()) if uncounted is None else uncounted,
        years=[*years] or [0],
        level=other.level,
        is_journal=subject.kind == "journal",
    )
    return db.store(rows).order("score DESC, work_id")
