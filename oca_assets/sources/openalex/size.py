"""About how many works some files hold."""

import io
from collections.abc import Sequence
from contextlib import suppress

from oca_assets.core.compression import decompressed, read_errors
from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile
from oca_assets.sources.parquet import is_parquet, parquet_rows

_SAMPLE_BYTES = 1 << 19
_BYTES_OF_A_REAL_WORK = 1450  # compressed


def estimate_works(files: Sequence[SourceFile]) -> int:
    """From the largest file. A record can be of any size, so its bytes alone would not do."""
    largest = max(files, key=lambda file: file.size)
    works, size = 0, min(largest.size, _SAMPLE_BYTES)
    # The sample's end looks like damage, and real damage is for the scan to report.
    with suppress(InputError), read_errors(largest):
        if is_parquet(largest):
            works, size = parquet_rows(largest), largest.size
        else:
            with largest.open_bytes() as stream:
                sample = decompressed(io.BufferedReader(io.BytesIO(stream.read(size))))
            while block := sample.read(1 << 16):
                works += block.count(b'"publication_year"')
    each = size / works if works else _BYTES_OF_A_REAL_WORK
    return round(sum(file.size for file in files) / each)
