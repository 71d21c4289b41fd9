"""Phrases that the workbook and the terminal share."""

from collections.abc import Sequence

from oca_assets.core.text import in_words, years_text

_ROUNDING = 1e-4  # of an interval's ends


def quartile_text(quartile: int | None, best: int, worst: int) -> str:
    if quartile is None:
        return "No quartile"
    others = [f"Q{other}" for other in range(best, worst + 1) if other != quartile]
    return f"Q{quartile}" + (f", could be {in_words(others, 'or')}" if others else "")


def span_text(span: str) -> str:
    years = span.removeprefix("window_").removesuffix("y")
    return "all citations" if span == "all_time" else f"citations in a {years}-year window"


def retracted_text(count: int, are_left_out: bool) -> str:
    fate = "left out" if are_left_out else "counted"
    return f"{count:,} retracted article{' is' if count == 1 else 's are'} {fate}"


def partial_text(works: int, release_works: int, years: Sequence[int]) -> str:
    return f"the input has only {works:,} of its {release_works:,} works of {years_text(years)}"


def has_width(lower: float | None, upper: float | None) -> bool:
    """Whether to show an interval. That of one work, or of equal ones, would claim certainty."""
    return lower is not None and upper is not None and upper - lower > _ROUNDING


def interval_text(lower: float | None, upper: float | None) -> str:
    """To follow its estimate."""
    return f"; 95% interval {lower:,.4f} to {upper:,.4f}" if has_width(lower, upper) else ""


def unscored_text(years: Sequence[int], span: str) -> str:
    return f"no year of {span} is in the data for the articles of {years_text(years)}"


def provisional_sentences(years: Sequence[int], span: str) -> list[str]:
    """One, or none if no year is provisional."""
    if span == "all_time":
        cause = f"the works of {years_text(years)} have had little time to be cited"
    else:
        cause = f"the citation window is not complete for {years_text(years)}"
    return [f"The figures are provisional: {cause}."] if years else []
