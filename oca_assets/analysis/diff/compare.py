"""Two sets of results, compared."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path

from oca_assets.analysis.diff.parts import journal_changes
from oca_assets.analysis.diff.standings import journal_standings, renamed_journals
from oca_assets.analysis.diff.subject import Move, entity_move, journal_move
from oca_assets.analysis.explain import find_subject, open_period
from oca_assets.analysis.matches import Kind, Match
from oca_assets.core.database import Relation
from oca_assets.core.errors import NoMatch, OcaError
from oca_assets.core.settings import Level
from oca_assets.core.sql import literal
from oca_assets.indicators.cohorts import reference_set
from oca_assets.publishing.citation import differing_facts, method_changes
from oca_assets.publishing.evaluation.default_years import default_period
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.files import write_csv
from oca_assets.publishing.recognise import named_files
from oca_assets.publishing.reference import ReferenceSet, reference_set_of
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.observatory import TOPIC_LEADERS
from oca_assets.storage.origins import name_facts
from oca_assets.storage.results import Results

_MOVED = "abs(change) > 1e-9"
LARGEST_RISE_FIRST = (
    "is_provisional, abs(rise) DESC, weight_change DESC, topic, publication_year, name"
)


@dataclass(frozen=True, repr=False)
class Diff:
    """Each of its parts is worked out when it is first asked for."""

    old: Period  # over which quartiles are compared
    new: Period
    years: list[int]  # that are compared one by one
    all_journals: bool = False
    subject: Match | None = None

    def __repr__(self) -> str:
        return f"Diff({self.old_id} to {self.new_id}, by {self.level}, {self.span})"

    @property
    def level(self) -> Level:
        is_entity = self.subject and self.subject.kind != "journal"
        return "subfield" if is_entity else self.new.level

    @property
    def span(self) -> str:
        return str(self.new.span.name)

    @property
    def old_id(self) -> str:
        return self.old.results.provenance.id

    @property
    def new_id(self) -> str:
        return self.new.results.provenance.id

    @property
    def old_release(self) -> date | None:
        return self.old.results.periods.release_date

    @property
    def new_release(self) -> date | None:
        return self.new.results.periods.release_date

    @cached_property
    def old_reference(self) -> ReferenceSet:
        return reference_set_of(self.old.results)

    @cached_property
    def new_reference(self) -> ReferenceSet:
        return reference_set_of(self.new.results)

    @property
    def min_publications(self) -> int:
        return int(self.new.results.origin["min_publications"])

    @property
    def differences(self) -> list[str]:
        """The inputs and settings that differ, and `code`."""
        facts = differing_facts(self.old.results.provenance, self.new.results.provenance)
        return name_facts(facts).split(", ") if facts else []

    @property
    def method_changes(self) -> list[str]:
        return method_changes(self.old.results.provenance, self.new.results.provenance)

    @cached_property
    def _renamed(self) -> Relation:
        return renamed_journals(self.old, self.new)

    @cached_property
    def _standings(self) -> Relation:
        standings = journal_standings(self.old, self.new, self._renamed)
        # The other journals would be ranked without those that published in such a year.
        return standings.limit(0) if self.unscored_years else standings

    @property
    def unscored_years(self) -> list[int]:
        return sorted({*self.old.unscored_years, *self.new.unscored_years})

    @cached_property
    def lists_all_journals(self) -> bool:
        """If it was asked for, or none is in SciELO."""
        in_scielo = self._standings.filter("is_scielo = 1")
        return self.all_journals or not self.new.results.db.count(in_scielo)

    @property
    def quartile_changes(self) -> Relation:
        """A row for each journal and category. The largest falls and rises come first, and then
        the journals that have a quartile in only one of the two."""
        listed = self._standings.filter("true" if self.lists_all_journals else "is_scielo = 1")
        return listed.filter("old_quartile IS DISTINCT FROM new_quartile").order(
            "abs(new_quartile - old_quartile) DESC NULLS LAST, new_quartile - old_quartile DESC,"
            " new_quartile NULLS FIRST, journal_title, journal_id, category_id"
        )

    @cached_property
    def move(self) -> Move | None:
        """Of the journal, country or institution that was asked about."""
        if self.subject is None:
            return None
        if self.subject.kind != "journal":
            return entity_move(self.old, self.new, self.subject)
        return journal_move(self.old, self.new, self.subject, self._standings, self._renamed)

    @cached_property
    def changes(self) -> Relation:
        """Each journal in each year, with its change in MNCS split by cause."""
        if not self.years:
            raise OcaError("the two have no year of metrics in common")
        return journal_changes(self.old, self.new, self.years).order("publication_year, journal_id")

    @property
    def largest_moves(self) -> Relation:
        """Those that have `min_publications` works in both. Provisional years come last."""
        comparable = f"least(old_count, new_count) >= {self.min_publications}"
        return self.changes.filter(f"{_MOVED} AND {comparable}").order(
            "is_provisional, abs(change) DESC, publication_year, journal_id"
        )

    @property
    def journal_years(self) -> int:
        return self._count("true")

    @property
    def moved(self) -> int:
        return self._count(_MOVED)

    @property
    def added(self) -> int:
        return self._count("old_count = 0")

    @property
    def gone(self) -> int:
        return self._count("new_count = 0")

    def _count(self, condition: str) -> int:
        return self.new.results.db.count(self.changes.filter(condition))

    @cached_property
    def leader_moves(self) -> Relation | None:
        """Each topic leader's two ranks, if both have them."""
        old, new = self.old.results, self.new.results
        for side in (old, new):
            side.add_current(TOPIC_LEADERS)
        years = [y for y in self.years if all(side.has(TOPIC_LEADERS, [y]) for side in (old, new))]
        if not years or "baselines" in (reference_set(old.origin), reference_set(new.origin)):
            return None
        given = {"old": old.rows_in(TOPIC_LEADERS, years), "new": new.rows_in(TOPIC_LEADERS, years)}
        provisional = [
            year
            for side in (self.old, self.new)
            for year in side.of(range(years[0], years[-1] + 1)).provisional_years
        ]
        moves = new.db.query("analysis/diff/leader_moves.sql", provisional=provisional, **given)
        return new.db.store(moves).order(LARGEST_RISE_FIRST)

    def write_changes(self, csv: str | Path) -> None:
        """Every journal's, or those of the one that was asked about."""
        out, rows = Path(csv), self.changes
        if move := self.move:
            if move.subject.kind != "journal":
                raise OcaError("--out writes journals' changes; leave it out for any other subject")
            rows = rows.filter(f"journal_id IN {literal([move.old_id, move.subject.id])}")
        ids = f"{literal(self.old_id)} AS old_results_id, {literal(self.new_id)} AS new_results_id"
        with named_files("oca diff", {out: ("old_mncs", "new_mncs")}).writing() as aside:
            write_csv(self.new.results.db, rows.select(f"*, {ids}"), aside / out.name)


def diff(
    old: Results,
    new: Results,
    level: Level,
    span: str,
    *,
    years: range | None,
    old_years: range | None,
    all_journals: bool,
    about: tuple[Kind, str] | None,
) -> Diff:
    """Both read through one database. Each has its own period's years, or all if none is given."""
    if old_years and not years:
        raise OcaError("--old-years needs --years, the new period")
    common = sorted(set(old.years(METRICS)) & set(new.years(METRICS)))
    period = years or _default_period(new, common)
    before = open_period(old, old_years or period, level, span)
    after = open_period(new, period, level, span)
    subject = about and _find(before, after, *about)
    return Diff(before, after, common, all_journals, subject)


def _default_period(new: Results, common: list[int]) -> range:
    if not common:
        raise OcaError("the two homes have no year of metrics in common")
    selection = replace(new.selection, start_year=common[0], end_year=common[-1])
    years = default_period(Results(new.home, new.db, selection))
    # The old results may lack a year in between.
    return range(max((y + 1 for y in years[:-1] if y not in common), default=years[0]), years.stop)


def _find(old: Period, new: Period, kind: Kind, text: str) -> Match:
    try:
        return find_subject(new.results, text.strip(), kind)
    except NoMatch:
        return find_subject(old.results, text.strip(), kind)
