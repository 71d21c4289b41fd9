"""The items of a JSON array that is too large to load at once."""

import io
from collections.abc import Iterator

import ijson

from oca_assets.core.errors import InputError, first_line
from oca_assets.sources.lines import MAX_RECORD_BYTES, OVER_THE_LIMIT, skip_bom


class _Limited:
    """Refuses to read on when one item outgrows the limit."""

    def __init__(self, source: object, stream: io.BufferedReader) -> None:
        self._source, self._stream = source, stream
        self.since_last_item = 0

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self.since_last_item += len(data)
        if self.since_last_item > MAX_RECORD_BYTES:
            raise InputError(self._source, f"a record is {OVER_THE_LIMIT}")
        return data


def json_array(source: object, stream: io.BufferedReader, prefix: str) -> Iterator[object]:
    """`prefix` is ijson's path to an item: "item" in a bare array, "items.item" under a key."""
    skip_bom(stream)
    limited = _Limited(source, stream)
    try:
        for item in ijson.items(limited, prefix, use_float=True):
            limited.since_last_item = 0
            yield item
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise InputError(source, f"truncated or corrupt ({first_line(error)})") from None
