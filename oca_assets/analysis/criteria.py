"""Marking a committee's criteria. Each stands alone, and nothing adds them up."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

from oca_assets.analysis.explanations import Row
from oca_assets.core.errors import InputError
from oca_assets.core.text import suggestion
from oca_assets.publishing.evaluation.evaluation import Mark, Outcome
from oca_assets.publishing.words import LANGUAGES, Words
from oca_assets.sources.criteria import Criterion
from oca_assets.sources.sheets import snake_case
from oca_assets.sources.titles import normal_title


def refuse_unknown_areas(path: Path, criteria: Sequence[Criterion], areas: Collection[str]) -> None:
    """A misspelt area would apply to no journal. `areas` are those that the journals have."""
    known = {*_scielo_areas().values(), *areas}
    for criterion in criteria:
        if (area := criterion.subject_area) and _key(area) not in map(_key, known):
            cause = f"{area!r} is neither a subject area of SciELO nor a category of the list"
            raise InputError(path, f"row {criterion.row}: {cause}; {suggestion(area, known)}")


def marks(criteria: Sequence[Criterion], journal: Row, areas: Collection[str]) -> Iterator[Mark]:
    """A criterion of one of the journal's `areas` replaces the general ones for its column."""
    own = set(map(_key, areas))
    for column in dict.fromkeys(criterion.column for criterion in criteria):
        alike = [criterion for criterion in criteria if criterion.column == column]
        by_area = [criterion for criterion in alike if criterion.subject_area]
        value = journal.get(column)
        applying = [each for each in by_area if _key(each.subject_area or "") in own]
        # A category of the list does not tell which of SciELO's areas a journal is in.
        asks_scielos = any(_is_scielos(each.subject_area or "") for each in by_area)
        is_known = any(map(_is_scielos, areas)) if asks_scielos else bool(own)
        if by_area and not (applying or is_known):
            yield from (Mark(journal, each, value, "unknown", has_area=False) for each in alike)
            continue
        for criterion in applying or [each for each in alike if not each.subject_area]:
            yield Mark(journal, criterion, value, _outcome(criterion, value))


def column_of(criterion: Criterion) -> str:
    """The name of its column in the evaluation's rows, such as `english_pct_min_50`."""
    bounds = {"min": criterion.minimum, "max": criterion.maximum}
    parts = [
        f"{name} {bound:g}".replace("-", "minus ")
        for name, bound in bounds.items()
        if bound is not None
    ]
    return snake_case(" ".join([criterion.column, *parts, criterion.subject_area or ""]))


def _outcome(criterion: Criterion, value: float | None) -> Outcome:
    if value is None:
        return "unknown"
    return "met" if criterion.is_met_by(value) else "not_met"


def _is_scielos(area: str) -> bool:
    return normal_title(area) in _scielo_areas()


@cache
def _key(area: str) -> str:
    return normal_title(_scielo_areas().get(normal_title(area), area))


@cache
def _scielo_areas() -> dict[str, str]:
    """Each by its normalised name in any of our languages."""
    names = (pair for language in LANGUAGES for pair in Words(language).own["areas"].items())
    return {normal_title(translated): area for area, translated in names}
