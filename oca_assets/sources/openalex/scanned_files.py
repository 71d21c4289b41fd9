"""The scan's live works, for those who take them a few files at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from oca_assets.core.database import Database, Relation
from oca_assets.storage.queries import rows_left


@dataclass(frozen=True)
class ScannedFiles:
    left_out: Path
    files: Sequence[Path]
    lists: Sequence[Path]  # of the works and sources that were deleted or merged away

    def live_works(self, db: Database, files: Sequence[Path]) -> Relation:
        return db.connection.sql(rows_left(self.left_out, files))

    def works_counts(self) -> dict[Path, int]:
        """Of all copies, live or not."""
        return {file: pq.read_metadata(file).num_rows for file in self.files}

    def references_counts(self) -> dict[Path, int]:
        """Likewise, and an empty list counts as one. No rows are read for it."""
        return {
            file: _values_count(pq.read_metadata(file), "referenced_works") for file in self.files
        }


def _values_count(metadata: pq.FileMetaData, column: str) -> int:
    index = [leaf.path.partition(".")[0] for leaf in metadata.schema].index(column)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    return sum(group.column(index).num_values for group in groups)
