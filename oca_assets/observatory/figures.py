"""Numbers of each output, to be added up by entity."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from oca_assets.core.database import Database, Relation
from oca_assets.indicators.bootstrap import Floats
from oca_assets.observatory.blocks import Block, Places
from oca_assets.observatory.matrices import in_order, placed


@dataclass(frozen=True)
class Figures:
    """Most outputs have the same numbers as many others, so each row of them is kept only once."""

    names: list[str]
    values: Floats  # by row and name
    row_of_output: Places

    @classmethod
    def of(cls, db: Database, outputs: Relation, places: Relation) -> Self:
        """`outputs` has `output_number` and the numbers, for every output. Null counts as 0."""
        names = [name for name in outputs.columns if name != "output_number"]
        with db.scope():
            rows = db.store(outputs)
            distinct = placed(db, rows.select("* EXCLUDE (output_number)").distinct())
            found = db.sql(
                """
                SELECT places.place, kept.place FROM {{ rows }} AS own
                JOIN {{ places }} AS places USING (output_number)
                JOIN {{ distinct }} AS kept ON true
                {% for name in names %}
                AND own.{{ name | name }} IS NOT DISTINCT FROM kept.{{ name | name }}
                {% endfor %}
                """,
                rows=rows,
                places=places,
                distinct=distinct,
                names=names,
            )
            columns = in_order(distinct, "coalesce(COLUMNS(* EXCLUDE (place))::DOUBLE, 0)").columns
            values = np.column_stack([column.to_numpy() for column in columns])
            place, row = (column.to_numpy() for column in found.to_arrow_table().columns)
        row_of_output = np.empty_like(row)
        row_of_output[place] = row
        return cls(names, values, row_of_output)

    def in_block(self, block: Block) -> "CellFigures":
        return CellFigures(self, block, self.row_of_output.take(block.outputs))


@dataclass(frozen=True)
class CellFigures:
    figures: Figures
    block: Block
    rows: Places  # of the figures, by cell

    def has(self, name: str) -> NDArray[np.bool_]:
        """By cell, whether that number is above 0."""
        return (self.figures.values[:, self.figures.names.index(name)] > 0).take(self.rows)

    def sums(self, weights: Floats | None = None) -> dict[str, Floats]:
        """For each of the block's entities. `weights` has one for each cell."""
        names, values = self.figures.names, self.figures.values
        times = np.ones(len(self.rows)) if weights is None else weights
        sums = self.block.matrix(times, self.rows, len(values)) @ values
        return dict(zip(names, np.ascontiguousarray(sums.T), strict=True))
