"""OpenAlex's lists of the sources that it has merged into others."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile
from oca_assets.core.progress import Progress
from oca_assets.sources.lines import LINES, csv_header, line_blocks, numbered


@contextmanager
def read_merged_sources(
    db: Database, file: SourceFile, file_id: int, progress: Progress
) -> Iterator[Relation]:
    with file.open(progress) as stream:
        header, blocks = csv_header(line_blocks(file, stream))
        if not {"id", "merge_into_id"} <= set(header):
            raise InputError(file, "has no header with the columns id and merge_into_id")
        with db.streaming(numbered(blocks), LINES) as lines:
            yield db.query(
                "sources/openalex/merged_sources.sql",
                file_id=file_id,
                id_column=header.index("id") + 1,
                survivor_column=header.index("merge_into_id") + 1,
                lines=lines,
            )


def merged_sources(db: Database, cache_files: Iterable[Path]) -> Relation:
    """`source_number` and `survivor`, from among the scan's cache files."""
    lists = [path for path in cache_files if path.name.startswith("merged_sources-")]
    if not lists:
        return db.empty({"source_number": "BIGINT", "survivor": "BIGINT"})
    return db.parquet(*lists).filter("rejection IS NULL").select("source_number, survivor")
