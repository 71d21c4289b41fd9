"""Which organisations and places outputs count for, as sparse matrices: outputs by entities."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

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
    """Each method gives rows of the bridge for `outputs`, and works only as they are taken."""

    outputs: pa.Table  # in the order of their places, with `authors_count`
    organisations: pa.Table
    ancestors: csr_array  # organisations by organisations
    groups: Wholes
    areas: Mapping[str, Wholes]

    def institutions(self, affiliations: pa.Table) -> RowsByKind:
        weights = self._fractional(affiliations, len(self.organisations))
        inherited = self._inherited(weights)
        yield "institution", self._rows(weights, self.organisations, is_weighted=True)
        yield "institution", self._rows(inherited, self.organisations, is_inherited=True)
        # A group has the outputs of its members and of their descendants.
        yield "group", self._rows((weights + inherited) @ self.groups.of_parts, self.groups.names)

    def named(self, kind: str, cells: csr_array) -> RowsByKind:
        """Funders or publishers."""
        yield kind, self._rows(cells, self.organisations)
        yield kind, self._rows(self._inherited(cells), self.organisations, is_inherited=True)

    def places(self, affiliations: pa.Table) -> RowsByKind:
        """Each weighs what its countries' weights add up to."""
        weights = self._fractional(affiliations, self.areas["country"].of_parts.shape[0])
        for kind, areas in self.areas.items():
            yield kind, self._rows(weights @ areas.of_parts, areas.names, is_weighted=True)

    def _fractional(self, affiliations: pa.Table, entities: int) -> csr_array:
        """Fractional counting: an output's weight of 1 is split equally among its authors, and an
        author's part among their institutions, or their countries. A part with none goes to nobody.

        `affiliations` has an output's place, an author's seat in it and an entity. Rows can repeat.
        """
        output, seat, entity = (column.to_numpy() for column in affiliations.columns)
        seats = int(seat.max(initial=0)) + 1
        author = output.astype(np.int64) * seats + seat
        # With the counts NumPy sorts, which is several times faster than its hashing.
        pairs, _ = np.unique(author * entities + entity, return_counts=True)
        author, entity = np.divmod(pairs, entities)
        _, own = np.unique(author, return_counts=True)
        output = author // seats
        weights = 1 / self.outputs["authors_count"].to_numpy()[output] / np.repeat(own, own)
        weights = np.round(weights / _GRID) * _GRID
        return csr_array((weights, (output, entity)), (len(self.outputs), entities))

    def _inherited(self, named: csr_array) -> csr_array:
        """An organisation's ancestors get its outputs too, but no weight."""
        return (named @ self.ancestors).astype(bool) > named.astype(bool)

    def _rows(
        self,
        cells: csr_array,
        entities: pa.Table,
        is_weighted: bool = False,
        is_inherited: bool = False,
    ) -> pa.Table:
        found = cells.tocoo()
        outputs = self.outputs.take(found.row)
        columns = dict(zip(outputs.column_names, outputs.columns, strict=True))
        columns["is_inherited"] = np.full(found.nnz, is_inherited, np.int32)
        if is_weighted:
            columns["fractional_weight"] = found.data
        return pa.table(columns | repeat(entities, found.col))
