"""A result as a short table, in a terminal and in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from oca_assets.core.text import short

MOST_ROWS = 12


@dataclass(frozen=True)
class Glance:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()

    def table(self, form: str) -> str:
        from tabulate import tabulate

        cells = [[_cell(value) for value in row] for row in self.rows[:MOST_ROWS]]
        return tabulate(cells, self.header, form, disable_numparse=True)


class Displayed:
    """A dataclass must say `repr=False` to be shown this way."""

    def _glance(self) -> Glance:
        raise NotImplementedError

    def __repr__(self) -> str:
        shown = self._glance()
        return "\n".join([short(shown.title), shown.table("simple"), *map(short, shown.notes)])

    def _repr_html_(self) -> str:
        shown = self._glance()
        notes = "".join(f"<p>{escape(note)}</p>" for note in shown.notes)
        return f"<p><strong>{escape(shown.title)}</strong></p>{shown.table('html')}{notes}"


def _cell(value: object) -> str:
    return f"{value:,.2f}" if isinstance(value, float) else short(value)[:60]
