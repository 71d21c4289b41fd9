"""Plain text for a terminal."""

from collections.abc import Iterable, Sequence

from tabulate import tabulate

from oca_assets.analysis.explanations import Figure
from oca_assets.core.text import short
from oca_assets.indicators.scoring import has_width


def number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:,.4f}"


def checked(figure: Figure, source: str = "published") -> str:
    verdict = f"as {source}" if figure.agrees else f"BUT {figure.published} IS {source.upper()}"
    return f"{number(float(figure.value))} ({verdict})"


def interval_text(lower: float | None, upper: float | None) -> str:
    """To follow its estimate."""
    return f"; 95% interval {lower:,.4f} to {upper:,.4f}" if has_width(lower, upper) else ""


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    most: int | None = None,
    count: int | None = None,
    advice: str = "--all lists them",
) -> str:
    """`count` is the number of rows, where only the first are given."""
    rows = list(rows)
    if not rows:
        return "  none"
    shown = rows[:most]
    cells = [[number(v) if isinstance(v, float) else short(v)[:90] for v in row] for row in shown]
    is_number = (any(isinstance(v, int | float) for v in c) for c in zip(*shown, strict=True))
    sides = ["right" if is_right else "left" for is_right in is_number]
    lines = tabulate(cells, header, disable_numparse=True, colalign=sides).splitlines()
    if more := (count or len(rows)) - len(shown):
        lines.append(f"and {more:,} more; {advice}")
    return "\n".join(f"  {line}".rstrip() for line in lines)
