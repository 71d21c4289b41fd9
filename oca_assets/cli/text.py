"""Plain text for a terminal."""

from collections.abc import Iterable, Sequence

from tabulate import tabulate

from oca_assets.core.text import short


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
