"""Numbers of each output, to be added up by entity."""

from dataclasses import dataclass
from typing import Self

import numpy as np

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
    def of(cls, db: Database, outputs: Relation) -> Self:
        """`outputs` has `output_number` and the numbers, for every output. Null counts as 0."""
        names = [name for name in outputs.columns if name != "output_number"]
        with db.scope():
            rows = db.store(outputs)
            distinct = placed(db, rows.select("* EXCLUDE (output_number)").distinct())
            found = db.sql(
                """
                SELECT place FROM {{ rows }} AS own JOIN {{ distinct }} AS kept ON true
                {% for name in names %}
                AND own.{{ name | name }} IS NOT DISTINCT FROM kept.{{ name | name }}
                {% endfor %}
                ORDER BY output_number
                """,
                rows=rows,
                distinct=distinct,
                names=names,
            )
            columns = in_order(distinct, "coalesce(COLUMNS(* EXCLUDE (place))::DOUBLE, 0)").columns
            values = np.column_stack([column.to_numpy() for column in columns])
            return cls(names, values, found.to_arrow_table()["place"].to_numpy())

    def of_cells(self, block: Block, name: str) -> Floats:
        return self.values[:, self.names.index(name)][self.row_of_output[block.outputs]]

    def sums(self, block: Block, weights: Floats | None = None) -> dict[str, Floats]:
        """For each of the block's entities. `weights` has one for each cell."""
        rows = self.row_of_output[block.outputs]
        times = np.ones(len(rows)) if weights is None else weights
        sums = block.matrix(times, rows, len(self.values)) @ self.values
        return dict(zip(self.names, np.ascontiguousarray(sums.T), strict=True))
