"""A journal's figures over several years, worked out again from each year's."""

from dataclasses import dataclass

from oca_assets.analysis.explanations import (
    Citations,
    CountedWork,
    JournalExplanation,
    JournalScores,
    LeftOut,
    LinkedVersion,
    OfAJournal,
    RecordJoin,
    Row,
    Score,
)
from oca_assets.core.database import records
from oca_assets.core.sql import literal
from oca_assets.publishing.evaluation.period import Period


@dataclass(frozen=True, repr=False)
class PeriodExplanation(OfAJournal):
    journal_id: str
    title: str
    years: list[JournalExplanation]
    provisional_years: list[int]
    unscored_years: list[int]  # with any, the years are not taken together
    scores: JournalScores | None  # of all its works as one unit, beside those of `evaluate`
    ranks: list[Row]  # its rows of `evaluate`
    category_labels: dict[str, str]  # by `category_openalex_id`
    citations: Citations | None = None  # with the citation graph

    @property
    def works(self) -> list[CountedWork]:
        works = (work for year in self.years for work in year.works)
        return sorted(works, key=lambda work: (-work.citations, work.work_id))

    @property
    def merges(self) -> list[RecordJoin | LinkedVersion]:
        return [merge for year in self.years for merge in year.merges]

    @property
    def left_out(self) -> list[LeftOut]:
        """Without the articles that only count in another of these years."""
        here = {(self.journal_id, year.year) for year in self.years}
        once = {item.id: item for year in self.years for item in year.left_out}
        return [item for item in once.values() if (item.journal_id, item.year) not in here]


def explain_period(period: Period, years: list[JournalExplanation]) -> PeriodExplanation:
    journal_id = years[0].journal_id
    ranks, scores = [], None
    with_works = [year for year in years if year.works]
    if with_works and not period.unscored_years:
        listed = period.journals.filter(f"journal_id = {literal(journal_id)}")
        ranks = records(period.evaluate(listed).order("is_main_category DESC, category_id"))
        parts = [year.scores for year in with_works if year.scores]
        if ranks and len(parts) == len(with_works):
            scores = _pooled(parts, ranks[0])
    return PeriodExplanation(
        journal_id=journal_id,
        title=years[0].title,
        years=years,
        provisional_years=period.provisional_years,
        unscored_years=period.unscored_years,
        scores=scores,
        ranks=ranks,
        category_labels=period.category_labels,
    )


def _pooled(parts: list[JournalScores], evaluated: Row) -> JournalScores:
    works = sum(part.works for part in parts)

    def score(name: str, scale: int) -> Score:
        total = sum(getattr(part, name).total for part in parts)
        interval = evaluated[f"{name}_lower"], evaluated[f"{name}_upper"]
        return Score(scale * total / works, evaluated[name], total, *interval)

    is_comparable = bool(evaluated["is_comparable"])
    return JournalScores(works, is_comparable, score("mncs", 1), score("pp_top_10pct", 100))
