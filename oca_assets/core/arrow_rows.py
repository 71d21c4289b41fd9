"""Large tables that come in parts, and are written by Arrow.

DuckDB copies and hashes a text for each row that it writes. Arrow can keep it once, with a number
in each row, and writes those several times faster.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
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
_CODED = pa.dictionary(pa.int32(), pa.string())


def in_parts(rows: Relation) -> Parts:
    """The rows of a query, which is running until the last is taken."""
    return map(pa.table, rows.to_arrow_reader(_ROWS_AT_ONCE))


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
    parts: Iterable[pa.Table],
    schema: pa.Schema,
    paths: Mapping[int, Path],
    filtered_by: Collection[str],
) -> Counter[int]:
    """Writes the columns of `schema` to each year's file, and returns each one's number of rows.

    The texts that the first part has only once are kept so throughout. Only the columns
    `filtered_by` get the statistics by which a reader skips a part.
    """
    parts = filter(len, parts)
    first = next(parts, schema.empty_table())
    texts = [name for name in schema.names if first[name].type == _CODED]
    schema = pa.schema(f.with_type(_CODED) if f.name in texts else f for f in schema)
    new_file = partial(
        pq.ParquetWriter,
        schema=schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=texts,
        dictionary_pagesize_limit=1 << 30,
        write_batch_size=1 << 16,
        write_statistics=[name for name in schema.names if name in filtered_by],
        store_schema=False,  # or Arrow's readers would give the texts another type
    )
    typed = (part.select(schema.names).cast(schema) for part in chain([first], parts))
    counts: Counter[int] = Counter()
    with ExitStack() as stack:
        files = {year: stack.enter_context(new_file(path)) for year, path in paths.items()}
        # Each part is written while the next one is worked out.
        thread, writing = stack.enter_context(ThreadPoolExecutor(1)), None
        for year, rows in _by_year(typed, list(paths)):
            counts[year] += len(rows)
            if writing:
                writing.result()
            # As one row group, since each group has its own copy of the texts.
            writing = thread.submit(files[year].write_table, rows, len(rows))
        if writing:
            writing.result()
    return counts


def _by_year(parts: Parts, years: Sequence[int]) -> Iterator[tuple[int, pa.Table]]:
    """A year's rows are gathered until they are enough to be worth a row group."""
    gathered: dict[int, list[pa.Table]] = {year: [] for year in years}

    def taken(year: int) -> tuple[int, pa.Table]:
        rows, gathered[year] = pa.concat_tables(gathered[year]), []
        return year, rows.unify_dictionaries()

    for part in parts:
        for year in years:
            if len(own := _of_year(part, year)):
                gathered[year].append(own)
                if sum(map(len, gathered[year])) >= _ROWS_AT_ONCE / 4:
                    yield taken(year)
    yield from (taken(year) for year in years if gathered[year])


def _of_year(rows: pa.Table, year: int) -> pa.Table:
    is_own = pc.equal(rows["publication_year"], year)
    if pc.all(is_own).as_py():
        return rows
    own = rows.filter(is_own).combine_chunks()
    return pa.table([*map(_without_unused, own.columns)], schema=own.schema) if len(own) else own


def _without_unused(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    """Or each year's file would have the texts of all years."""
    if column.type != _CODED:
        return column
    coded = column.combine_chunks()
    used = coded.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(used.indices, coded.dictionary.take(used.dictionary))
