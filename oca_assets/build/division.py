"""How a step divides its partitions: into batches that fit in the memory, and those into pieces."""

from collections.abc import Sequence
from itertools import groupby

from oca_assets.build.builder import Builder
from oca_assets.core.shards import budget, in_batches
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.storage.partitions import Partition

ByLevel = list[list[Partition]]

PIECES_AT_ONCE = 2
_BYTES_A_WORK = 900  # while its year of any table is built
# With fewer works, planning each query for both halves costs more than the second core gives.
_WORKS_WORTH_HALVING = 400_000


def batches_of(builder: Builder, partitions: Sequence[Partition]) -> list[ByLevel]:
    """As many years at once as fit in the memory."""
    works = _works_by_year(builder)
    sizes = {p.year: works.get(p.year, 0) * _BYTES_A_WORK for p in partitions if p.year}
    batches = [[[partition]] for partition in partitions if not partition.year]
    for years in in_batches(builder.writer.db, sizes):
        own = sorted((p for p in partitions if p.year in years), key=lambda p: p.level or "")
        batches.append([list(alike) for _, alike in groupby(own, key=lambda p: p.level)])
    return batches


def pieces_of(builder: Builder, batch: ByLevel) -> list[list[Partition]]:
    """The batch's levels, each in two halves if it is large; or none, unless any two fit at once.

    Planning, Python and the scan of a small file each use one core. A second piece fills the rest.
    """
    db, by_year = builder.writer.db, _works_by_year(builder)

    def works(piece: Sequence[Partition]) -> int:
        return sum(by_year.get(partition.year or 0, 0) for partition in piece)

    def halves(years: list[Partition]) -> list[list[Partition]]:
        if len(years) == 1 or works(years) < _WORKS_WORTH_HALVING:
            return [years]
        cuts = ([years[:at], years[at:]] for at in range(1, len(years)))
        return min(cuts, key=lambda both: max(map(works, both)))

    # Topics come first, as they take longest.
    pieces = [half for years in reversed(batch) for half in halves(years)]
    largest = sorted(map(works, pieces))[-PIECES_AT_ONCE:]
    fit = sum(largest) * _BYTES_A_WORK <= budget(db)
    return pieces if fit and min(len(pieces), db.threads) >= PIECES_AT_ONCE else []


def _works_by_year(builder: Builder) -> dict[int, int]:
    scan = builder.tables.get(OPENALEX_SCAN.name)
    return scan.works_by_year if scan else {}
