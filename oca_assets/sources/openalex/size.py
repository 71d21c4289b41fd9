"""About how many works some files hold."""

import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress

from oca_assets.core.compression import decompressed, read_errors
from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile
from oca_assets.sources.parquet import is_parquet, parquet_sample

_SAMPLE_BYTES = 1 << 19
_BYTES_OF_A_REAL_WORK = 1450  # compressed
_YEAR = re.compile(rb'"publication_year"[\s:"]*(\d*)')


def estimate_works(files: Sequence[SourceFile], years: Collection[int]) -> tuple[int, int]:
    """All of them, and those of `years`.

    From a sample of the largest file: a record can be of any size, so bytes alone would not do.
    """
    largest = max(files, key=lambda file: file.size)
    size = min(largest.size, _SAMPLE_BYTES)
    sampled: Counter[str] = Counter()
    counted = 0  # the works in `size` bytes
    # The sample's end looks like damage, and real damage is for the scan to report.
    with suppress(InputError), read_errors(largest):
        if is_parquet(largest):
            counted, values = parquet_sample(largest, "publication_year")
            size = largest.size
            sampled.update(map(str, values))
        else:
            with largest.open_bytes() as stream:
                sample = decompressed(io.BufferedReader(io.BytesIO(stream.read(size))))
            while block := sample.read(1 << 16):
                sampled.update(year.decode() for year in _YEAR.findall(block))
                counted = sampled.total()
    bytes_each = size / counted if counted else _BYTES_OF_A_REAL_WORK
    works = sum(file.size for file in files) / bytes_each
    share = sum(sampled[str(year)] for year in years) / max(1, sampled.total())
    return round(works), round(works * share)
