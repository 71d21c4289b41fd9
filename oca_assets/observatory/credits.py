"""Which organisations and areas outputs count for, as sparse matrices: outputs by entities."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from oca_assets.core.arrow_rows import repeat

RowsByKind = Iterable[tuple[str, pa.Table]]

_GRID = 2.0**-36  # on which sums are exact, in whatever order they are taken


@dataclass(frozen=True)
class Wholes:
    """Entities that are made of others: a region of countries, or a group of institutions."""

    names: pa.Table
    of_parts: csr_array


@dataclass(frozen=True)
class Credits:
    """Each method gives rows of `output_entities` for `outputs`, and works only as they are
    taken."""

    outputs: pa.Table  # in the order of their indexes, with `authors_count` and `paying_count`
    organisations: pa.Table
    ancestors: csr_array  # organisations by organisations
    groups: Wholes
    areas: Mapping[str, Wholes]

    def institutions(self, affiliations: pa.Table) -> RowsByKind:
        weights = self._fractional(affiliations, len(self.organisations))
        with_descendants = weights + weights @ self.ancestors
        cells = with_descendants.tocoo()
        own = _at(weights, cells)
        paid = self._paid(affiliations, len(self.organisations))
        of_fee = _at(paid + paid @ self.ancestors, cells)
        yield (
            "institution",
            self._rows(
                cells,
                self.organisations,
                is_inherited=(own == 0).astype(np.int32),
                fractional_weight=pa.array(own, mask=own == 0),
                weight_with_descendants=cells.data,
                apc_weight=pa.array(of_fee, mask=of_fee == 0),
            ),
        )
        # A group has the outputs of its members and of their descendants.
        in_groups = with_descendants @ self.groups.of_parts
        yield "group", self._rows(in_groups.tocoo(), self.groups.names)

    def named(self, kind: str, cells: csr_array) -> RowsByKind:
        """Funders or publishers. Their ancestors get their outputs too."""
        yield kind, self._rows(cells.tocoo(), self.organisations)
        inherited = ((cells @ self.ancestors).astype(bool) > cells.astype(bool)).tocoo()
        ones = np.ones(inherited.nnz, np.int32)
        yield kind, self._rows(inherited, self.organisations, is_inherited=ones)

    def countries(self, affiliations: pa.Table) -> RowsByKind:
        """And their subregions and regions. Each weighs what its countries' weights add up to."""
        countries = self.areas["country"].of_parts.shape[0]
        weights = self._fractional(affiliations, countries)
        for kind, areas in self.areas.items():
            cells = (weights @ areas.of_parts).tocoo()
            by_cell: dict[str, object] = {"fractional_weight": cells.data}
            if kind == "country":
                of_fee = _at(self._paid(affiliations, countries) @ areas.of_parts, cells)
                by_cell["apc_weight"] = pa.array(of_fee, mask=of_fee == 0)
            yield kind, self._rows(cells, areas.names, **by_cell)

    def _paid(self, affiliations: pa.Table, entities: int) -> csr_array:
        """As `_fractional`, among only the authors on whom an output's fee falls."""
        paying = affiliations.filter(affiliations["is_paying"])
        return self._fractional(paying, entities, "paying_count")

    def _fractional(
        self, affiliations: pa.Table, entities: int, among: str = "authors_count"
    ) -> csr_array:
        """Fractional counting: an output's weight of 1 is split equally among its authors, and an
        author's part among their institutions, or their countries. A part with none goes to nobody.

        `affiliations` has an output's index, an author's position in it and an entity. Rows can
        repeat.
        """
        output, position, entity = (column.to_numpy() for column in affiliations.columns[:3])
        positions = int(position.max(initial=0)) + 1
        author = output.astype(np.int64) * positions + position
        # With the counts NumPy sorts, which is several times faster than its hashing.
        pairs, _ = np.unique(author * entities + entity, return_counts=True)
        author, entity = np.divmod(pairs, entities)
        _, own = np.unique(author, return_counts=True)
        output = author // positions
        weights = 1 / self.outputs[among].to_numpy()[output] / np.repeat(own, own)
        weights = np.round(weights / _GRID) * _GRID
        return csr_array((weights, (output, entity)), (len(self.outputs), entities))

    def _rows(self, cells: coo_array, entities: pa.Table, **by_cell: object) -> pa.Table:
        outputs = self.outputs.take(cells.row)
        columns = dict(zip(outputs.column_names, outputs.columns, strict=True))
        return pa.table(columns | by_cell | repeat(entities, cells.col))


def _at(matrix: csr_array, cells: coo_array) -> NDArray[np.float64]:
    values: NDArray[np.float64] = matrix[cells.row, cells.col] if cells.nnz else cells.data
    return values
