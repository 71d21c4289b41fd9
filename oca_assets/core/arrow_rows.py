"""Tables that have years come in parts, and Arrow writes each year's file.

DuckDB would read all the rows again for each file, and it copies and hashes a text for each row
that it writes. Arrow can keep a text once, with a number in each row.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from oca_assets.core.database import Relation

# A table's rows, a part at a time. Columns that the table lacks are ignored.
Parts = Iterator[pa.Table]

_ROWS_AT_ONCE = 120_000
# A few parts are held at a time, outside the limit that DuckDB keeps, so wide rows come in fewer.
_CELLS_AT_ONCE = 4_000_000
_FILES_AT_ONCE = 2
_CODED = pa.dictionary(pa.int32(), pa.string())
# Only these columns get the statistics by which a reader skips a part.
_FILTERED_BY = ("publication_year", "entity_type", "entity_number", "work_id")


def in_parts(rows: Relation) -> Parts:
    """The rows of a query, which runs from when the first is taken until the last is."""
    at_once = min(_ROWS_AT_ONCE, _CELLS_AT_ONCE // len(rows.columns))
    yield from map(pa.table, rows.to_arrow_reader(at_once))


def repeat(rows: pa.Table, indexes: NDArray[np.int32]) -> dict[str, pa.Array]:
    """The columns of `rows.take(indexes)`, with each text in them only once."""
    is_used = np.zeros(len(rows), bool)
    is_used[indexes] = True
    used = rows.filter(is_used)
    indexes = (np.cumsum(is_used, dtype=np.int32) - 1).take(indexes)
    return {
        name: pc.take(_coded(column.combine_chunks()), indexes, boundscheck=False)
        for name, column in zip(used.column_names, used.columns, strict=True)
    }


def _coded(column: pa.Array) -> pa.Array:
    return column.dictionary_encode() if column.type == pa.string() else column


def write_parts(
    parts: Iterable[pa.Table], schema: pa.Schema, paths: Mapping[int, Path]
) -> Counter[int]:
    """Writes the columns of `schema` to each year's file, and returns each one's number of rows.

    The texts that the first part has only once are kept so throughout.
    """
    parts = filter(len, parts)
    first = next(parts, schema.empty_table())
    schema = _with_coded(schema, [name for name in schema.names if first[name].type == _CODED])
    typed = (part.select(schema.names).cast(schema) for part in chain(iter([first]), parts))
    del first  # so that its memory is freed once it is written
    counts: Counter[int] = Counter()
    with ExitStack() as stack:
        files = {year: stack.enter_context(_new_file(path, schema)) for year, path in paths.items()}
        write = stack.enter_context(_writing_behind())
        for year, rows in _by_year(typed, list(paths)):
            counts[year] += len(rows)
            write(files[year], rows)
    return counts


def write_file(parts: Iterable[pa.Table], schema: pa.Schema, path: Path) -> None:
    """The parts in their order. The same parts give the same bytes."""
    with _new_file(path, schema) as file, _writing_behind() as write:
        for rows in filter(len, parts):
            write(file, rows.select(schema.names).cast(schema))


def join_files(files: Sequence[Path], schema: pa.Schema, path: Path) -> None:
    """Their rows as they lie, in one file. A column that a file lacks is null."""
    texts = [field.name for field in schema if field.type == pa.string()]

    def row_groups(file: Path) -> Parts:
        own = [name for name in pq.read_schema(file).names if name in texts]
        with pq.ParquetFile(file, read_dictionary=own) as parquet:
            for rows in map(parquet.read_row_group, range(parquet.num_row_groups)):
                nulls = dict.fromkeys(schema.names, pa.nulls(len(rows)))
                yield pa.table(nulls | dict(zip(rows.column_names, rows.columns, strict=True)))

    write_file(chain.from_iterable(map(row_groups, files)), _with_coded(schema, texts), path)


@contextmanager
def _writing_behind() -> Iterator[Callable[[pq.ParquetWriter, pa.Table], None]]:
    """Each part is written while the next one is worked out, and two files at once."""
    writing: dict[pq.ParquetWriter, Future[None]] = {}

    def write(file: pq.ParquetWriter, rows: pa.Table) -> None:
        if file in writing:
            writing.pop(file).result()
        if len(writing) == _FILES_AT_ONCE:
            writing.pop(next(iter(writing))).result()
        # As one row group, since each group has its own copy of the texts.
        writing[file] = threads.submit(file.write_table, rows, len(rows))

    with ThreadPoolExecutor(_FILES_AT_ONCE) as threads:
        yield write
        for last in writing.values():
            last.result()


def _with_coded(schema: pa.Schema, texts: Collection[str]) -> pa.Schema:
    return pa.schema(f.with_type(_CODED) if f.name in texts else f for f in schema)


def _new_file(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    coded = [field.name for field in schema if field.type == _CODED]
    texts = coded or [field.name for field in schema if field.type == pa.string()]
    # Counts repeat, unlike the numbers of ids, and are read a third faster from a dictionary.
    counts = [f.name for f in schema if pa.types.is_integer(f.type) and "_number" not in f.name]
    return pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=texts + counts,
        # Texts that come in full are looked up row by row, which pays only while few are different.
        dictionary_pagesize_limit=1 << (30 if coded else 18),
        write_batch_size=1 << 16,
        write_statistics=[name for name in schema.names if name in _FILTERED_BY],
        store_schema=False,  # or Arrow's readers would give the texts another type
    )


def _by_year(parts: Parts, years: Sequence[int]) -> Iterator[tuple[int, pa.Table]]:
    """A year's rows are gathered until they are enough to be worth a row group."""
    gathered: dict[int, list[pa.Table]] = {year: [] for year in years}

    def taken(year: int) -> tuple[int, pa.Table]:
        rows, gathered[year] = pa.concat_tables(gathered[year]), []
        return year, rows.unify_dictionaries()

    for part in filter(len, parts):
        for year, own in _split(part):
            if year in gathered:
                gathered[year].append(own)
                if sum(map(len, gathered[year])) >= _ROWS_AT_ONCE / 4:
                    yield taken(year)
    yield from (taken(year) for year in years if gathered[year])


def _split(rows: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    years = rows["publication_year"].fill_null(0).to_numpy()
    if years.min() == years.max():
        yield int(years[0]), rows
        return
    places = {int(year): pa.array(np.flatnonzero(years == year)) for year in np.unique(years)}
    # A column at a time, since it then stays in the processor's cache.
    columns = [
        [_without_unused(pc.take(column, own, boundscheck=False)) for own in places.values()]
        for column in rows.columns
    ]
    for year, own in zip(places, zip(*columns, strict=True), strict=True):
        yield year, pa.table(list(own), schema=rows.schema)


def _without_unused(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    """Or each year's file would have the texts of all years."""
    if column.type != _CODED:
        return column
    coded = column.combine_chunks()
    used = coded.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(used.indices, coded.dictionary.take(used.dictionary))
