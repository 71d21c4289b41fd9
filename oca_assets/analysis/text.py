"""Plain text for a terminal."""

import re
from collections.abc import Iterable, Sequence

from tabulate import tabulate

from oca_assets.core.errors import OcaError
from oca_assets.schema.columns import Periods, Span


def short(value: object) -> str:
    """A value on one line, without OpenAlex's prefix or anything that a terminal would obey."""
    if isinstance(value, list):
        return ", ".join(map(short, value))
    text = "" if value is None else str(value).removeprefix("https://openalex.org/")
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:,.4f}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]], most: int | None = None) -> str:
    rows = list(rows)
    if not rows:
        return "  none"
    shown = rows[:most]
    cells = [[number(v) if isinstance(v, float) else short(v)[:90] for v in row] for row in shown]
    sides = ["right" if isinstance(value, int | float) else "left" for value in shown[0]]
    lines = tabulate(cells, header, disable_numparse=True, colalign=sides).splitlines()
    if len(rows) > len(shown):
        lines.append(f"and {len(rows) - len(shown):,} more; --all lists them")
    return "\n".join(f"  {line}".rstrip() for line in lines)


def find_span(periods: Periods, name: str) -> Span:
    for span in periods.spans:
        if span.name == name:
            return span
    raise OcaError(f"--span is one of {', '.join(span.name for span in periods.spans)}")
