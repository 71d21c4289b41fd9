"""What `explain` finds, as data. Ids are as in the tables."""

import math
import os
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal

from oca_assets.core.display import Displayed, Glance
from oca_assets.core.settings import Level
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.reference import ReferenceSet
from oca_assets.publishing.words import Words

Row = dict[str, Any]
# Why there is no score: no category at that level, no figures for the cohort in the baselines
# file, no year of the window in the data, or only a part of the journal's works in the input.
NoScore = Literal["no_category", "no_baseline", "no_citing_year", "partial_journal"]


@dataclass(frozen=True)
class Figure:
    """A figure worked out again, beside the one in the tables."""

    value: float
    published: float
    tolerance: float = field(default=1e-9, kw_only=True, repr=False)

    @property
    def agrees(self) -> bool:
        return math.isclose(self.value, self.published, rel_tol=1e-9, abs_tol=self.tolerance)


@dataclass(frozen=True)
class CountedWork:
    work_id: str
    doi: str | None
    category_openalex_id: str
    category_name: str
    citations: int
    year: int
    title: str | None
    # None where its cohort has no figures over the span.
    cohort_mean: float | None = None
    score: float | None = None
    top_10pct_weight: float | None = None


@dataclass(frozen=True)
class RecordJoin:
    """Two SciELO records of the row `work_id`."""

    work_id: str
    record: str
    other_record: str
    rule: str


@dataclass(frozen=True)
class LinkedVersion:
    """One of the OpenAlex works that make the row `work_id`."""

    work_id: str
    version_id: str
    language: str | None
    citations_total: int
    rule: str


@dataclass(frozen=True)
class LeftOut:
    """A SciELO article or a work. `reason` is that of `unmatched_scielo`, or `elsewhere`, where it
    counts for another journal or year, or `no_category`. For a work that is no SciELO article it
    can be `type`, `paratext`, `expansion_pack` or `retracted`.
    """

    id: str
    reason: str
    title: str | None = None
    non_research_type: str | None = None
    work_id: str | None = None  # an article's lead work
    # Where it counts instead.
    journal_id: str | None = None
    year: int | None = None
    work_type: str | None = None  # of a work or an article that is not countable
    is_retracted: bool = False
    doi: str | None = None
    own_year: int | None = None  # the year that it is missing from


@dataclass(frozen=True)
class TopShare:
    percent: int
    threshold: int
    works: int  # the journal's that reach the threshold
    share_pct: Figure


@dataclass(frozen=True)
class Comparison:
    """A journal's works against their cohort."""

    cohort_works: int
    cohort_citations: int
    cohort_mean: float
    journal_mean: float
    impact: Figure
    top_shares: list[TopShare]
    works_required: int
    is_comparable: bool


@dataclass(frozen=True)
class Cohort:
    category_openalex_id: str
    category_name: str
    journal_works: int
    journal_citations: int
    comparison: Comparison | None  # None if the baselines file lacks the cohort


@dataclass(frozen=True)
class Score(Figure):
    total: float  # of its works' scores, or of their top weights
    lower: float  # of the 95% stability interval
    upper: float


@dataclass(frozen=True)
class JournalScores:
    works: int
    is_comparable: bool
    mncs: Score
    pp_top_10pct: Score


@dataclass(frozen=True)
class Citing:
    """A journal or a country, and its links to the journal that is explained."""

    id: str
    name: str | None
    links: int
    links_2y: int  # those that count in `impact_2y`


@dataclass(frozen=True)
class Link:
    citing_year: int
    citing_id: str
    citing_journal_id: str | None
    citing_journal_title: str | None
    cited_id: str
    cited_year: int
    references_count: int  # more than 1 where versions were merged


@dataclass(frozen=True)
class Impact:
    citing_year: int
    links: int
    self_links: int
    citable_outputs: int
    impact_2y: Figure | None  # None without a citable output in the two years before
    is_provisional: bool


@dataclass(frozen=True)
class Citations:
    """What a journal receives from the outputs of some citing years."""

    links: int  # to its outputs of any age and type
    links_from_no_journal: int
    journals: list[Citing]
    countries: list[Citing] | None  # None unless the observatory has all those years
    impacts: list[Impact]
    links_2y: list[Link]


class OfAJournal(Displayed):
    """What the explanation of one year and that of several have in common."""

    def write(self, path: str | os.PathLike[str], language: str | None = None) -> None:
        """A workbook for its editor: its figures, its articles, and those left out."""
        from oca_assets.analysis.explanation_workbook import write_explanation

        write_explanation(self, Path(path).expanduser(), Words.chosen(language))

    def _glance(self) -> Glance:
        from oca_assets.analysis.explanation_workbook import glance

        return glance(self)


@dataclass(frozen=True, repr=False)
class JournalExplanation(OfAJournal):
    journal_id: str  # the ISSN of a SciELO journal that OpenAlex does not know
    title: str
    year: int
    level: Level
    span: str
    release_date: date | None
    reference: ReferenceSet
    citation: Citation
    counted_types: list[str]
    is_provisional: bool  # the window is not complete, or the year too recent
    has_scan: bool  # without it, only SciELO's articles have titles or are left out for their type
    works: list[CountedWork]
    merges: list[RecordJoin | LinkedVersion]
    left_out: list[LeftOut]
    cohorts: list[Cohort]
    scores: JournalScores | None
    no_score: NoScore | None
    # With the citation graph. A period has them for all its years together.
    citations: Citations | None = None
    retracted_count: int | None = None  # None if the home cannot tell
    excludes_retracted: bool = True
    partial: tuple[int, int] | None = None  # its works in the input and in the release, if too few


@dataclass(frozen=True)
class WorkScore:
    category_name: str
    cohort_works: int
    cohort_mean: float
    value: float
    thresholds: dict[int, int]  # by top percent, the fewest citations that reach it
    reference: ReferenceSet


@dataclass(frozen=True)
class CountedRow:
    """A row of `merged_data`."""

    work_id: str
    journal_id: str
    journal_title: str | None
    level: Level
    span: str
    citations: int
    score: WorkScore | None
    no_score: NoScore | None


@dataclass(frozen=True, repr=False)
class ArticleExplanation(Displayed):
    """A SciELO article, or an OpenAlex work that belongs to none."""

    id: str
    year: int | None
    link: Row | None = None  # a SciELO article's row of `article_links`
    row: CountedRow | None = None  # None if it is unmatched, or its year is not among the results
    uncounted_work: Row | None = None  # for a live work that is in no row, the facts that decide it

    def _glance(self) -> Glance:
        link, row = self.link or {}, self.row
        score = row.score.value if row and row.score else None
        figures = (row.journal_title, row.citations, score) if row else (None, None, None)
        why = row.no_score if row else link.get("reason") or "it is in no row of these years"
        return Glance(
            f"{self.id} {link.get('title') or ''}".strip(),
            ("year", "journal", "citations", "score"),
            [(self.year, *figures)],
            [f"It has no score: {why}."] if why else [],
        )
