"""What moved between two homes, and why."""

from dataclasses import dataclass, field
from datetime import date
from functools import reduce
from pathlib import Path

from oca_assets.analysis.spans import find_span
from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Level
from oca_assets.indicators.cohorts import cohort_rows, reference_set, scored_years
from oca_assets.publishing.files import write_csv
from oca_assets.publishing.recognise import named_files
from oca_assets.publishing.reference import ReferenceSet, reference_set_of
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.observatory import TOPIC_LEADERS
from oca_assets.storage.origins import Origin, code_fact, differences, name_facts
from oca_assets.storage.results import Results

_NO_CHANGE = 1e-9
LARGEST_RISE_FIRST = "abs(rise) DESC, weight_change DESC, topic, publication_year, name"


@dataclass(frozen=True)
class Diff:
    level: Level
    span: str
    old_release: date | None
    new_release: date | None
    old_reference: ReferenceSet
    new_reference: ReferenceSet
    differences: list[str]  # the inputs and settings that differ, and `code`
    min_publications: int
    # How many pairs of a journal and a year there are, and what became of them.
    journal_years: int
    moved: int
    added: int
    gone: int
    changes: Relation  # each of them, with its change in MNCS split into three parts
    largest_moves: Relation  # those that moved and have `min_publications` works in both homes
    leader_moves: Relation | None  # each topic leader's two ranks, if both homes have them
    _db: Database = field(repr=False)

    def write_changes(self, csv: str | Path) -> None:
        out = Path(csv)
        with named_files("oca diff", {out: ("old_mncs", "new_mncs")}).writing() as aside:
            write_csv(self._db, self.changes, aside / out.name)


def diff(old: Results, new: Results, level: Level, span_name: str) -> Diff:
    """Both read through one database."""
    for side in (old, new):
        side.require(METRICS, MERGED_DATA, if_current=[TOPIC_LEADERS])
    years = sorted(set(old.years(METRICS)) & set(new.years(METRICS)))
    if not years:
        raise OcaError("the two homes have no year of metrics in common")
    changes = _changes(old, new, level, span_name, years)
    minimum = new.origin["min_publications"]
    moved = changes.filter(f"abs(change) > {_NO_CHANGE}")
    facts = name_facts(_differences(old.origin, new.origin))
    has_ranks = all(
        side.has(TOPIC_LEADERS) and reference_set(side.origin) != "baselines" for side in (old, new)
    )
    count = new.db.count
    return Diff(
        level=level,
        span=span_name,
        old_release=old.periods.release_date,
        new_release=new.periods.release_date,
        old_reference=reference_set_of(old),
        new_reference=reference_set_of(new),
        differences=facts.split(", ") if facts else [],
        min_publications=minimum,
        journal_years=count(changes),
        moved=count(moved),
        added=count(changes.filter("old_count = 0")),
        gone=count(changes.filter("new_count = 0")),
        changes=changes.order("publication_year, journal_id"),
        largest_moves=moved.filter(f"least(old_count, new_count) >= {minimum}").order(
            "abs(change) DESC, publication_year, journal_id"
        ),
        leader_moves=_leader_moves(old, new) if has_ranks else None,
        _db=new.db,
    )


def _differences(old: Origin, new: Origin) -> list[str]:
    """Only one home may have the observatory, and that is no difference in the code."""
    in_one = {fact for fact in old.keys() ^ new.keys() if fact.startswith(code_fact(""))}
    is_same_code = old.get(code_fact(METRICS.name)) == new.get(code_fact(METRICS.name))
    return [fact for fact in differences(old, new) if not (is_same_code and fact in in_one)]


def _changes(
    old: Results, new: Results, level: Level, span_name: str, years: list[int]
) -> Relation:
    db = new.db
    span = find_span(old.periods, span_name)
    each_year = (
        db.store(
            db.query(
                "analysis/diff.sql",
                old_rows=cohort_rows(db, old.rows(MERGED_DATA, year=year), level),
                new_rows=cohort_rows(db, new.rows(MERGED_DATA, year=year), level),
                old_metrics=old.rows(METRICS, level, year),
                new_metrics=new.rows(METRICS, level, year),
                old_is_scored=year in scored_years(span, old.periods),
                new_is_scored=year in scored_years(find_span(new.periods, span_name), new.periods),
                span=span,
                year=year,
            )
        )
        for year in years
    )
    return reduce(Relation.union, each_year)


def _leader_moves(old: Results, new: Results) -> Relation:
    moves = new.db.query(
        "analysis/leader_moves.sql",
        old=old.rows(TOPIC_LEADERS),
        new=new.rows(TOPIC_LEADERS),
        years=sorted(set(old.years(TOPIC_LEADERS)) & set(new.years(TOPIC_LEADERS))),
    )
    return new.db.store(moves).order(LARGEST_RISE_FIRST)
