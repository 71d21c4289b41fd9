"""JSON records one a line, however they were saved: as lines, arrays, pages or indented."""

import codecs
import io
import json
import re
from collections.abc import Callable, Collection, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from oca_assets.core.errors import InputError
from oca_assets.core.files import SourceFile
from oca_assets.core.progress import Progress
from oca_assets.sources.file_forms import HEAD_BYTES, binary_form
from oca_assets.sources.lines import (
    MAX_RECORD_BYTES,
    OVER_THE_LIMIT,
    line_arrays,
    line_batches,
    line_blocks,
)

_READ_BYTES = 1 << 20
_FIRST_LINE_BYTES = 4 << 20
_MAX_WRAPPING = 3  # such as an array of pages, each with its list of records
_FIRST_KEYS_OF_PAGES = ("meta", "group_by", "status", "number_of_results")
_NOT_SPACE = re.compile(r"[^ \t\r\n\ufeff]")
_END_OF_LINE = re.compile(r"[ \t\r]*(\n|\Z)")
_parse = json.JSONDecoder().raw_decode


def json_lines(
    file: SourceFile, progress: Progress | None, page_keys: Collection[str] = ()
) -> Iterator[pa.RecordBatch]:
    """A file's records as batches of `LINES`."""
    with file.open(progress) as stream:
        yield from line_batches(json_records(file, stream, page_keys))


def json_records(
    source: object, stream: io.BufferedReader, page_keys: Collection[str]
) -> Iterator[pa.Array]:
    """Arrays of lines. `page_keys` are those under which a page or a reply holds its records."""
    head = stream.read(HEAD_BYTES)
    if form := binary_form(head):
        raise InputError(source, f"is {form}, not JSON; unpack or convert it")
    encoding = json.detect_encoding(head)
    if encoding.startswith("utf-8"):
        head = head.removeprefix(codecs.BOM_UTF8) + stream.readline(_FIRST_LINE_BYTES)
        if _is_one_record_a_line(head, page_keys):
            # The snapshot's own path: the lines go to DuckDB as they are, unparsed.
            for lines in line_arrays(_whole_lines(source, stream, head)):
                yield from _without_pages(source, lines, page_keys)
            return
    yield from line_arrays(_Document(source, head, stream.read, encoding).records(page_keys))


def _is_one_record_a_line(head: bytes, page_keys: Collection[str]) -> bool:
    text = head.decode(errors="replace").lstrip()
    if not text.startswith("{"):
        return not text.startswith("[")
    if len(head) > _FIRST_LINE_BYTES and "\n" not in text:
        return False
    try:
        first, end = _parse(text)
    except json.JSONDecodeError as error:
        # A broken first line shows itself by the third. An indented record runs on to the end.
        return error.lineno <= 3 and (error.lineno == 1 or error.pos < len(text.rstrip()))
    except (RecursionError, ValueError):
        return True
    is_page = any(isinstance(first.get(key), list | dict) for key in page_keys)
    return not is_page and "\n" not in text[:end] and bool(_END_OF_LINE.match(text, end))


def _whole_lines(source: object, stream: io.BufferedReader, head: bytes) -> Iterator[bytes]:
    block = b""
    for block in line_blocks(source, stream, head):
        yield block
    if unfinished := block.rpartition(b"\n")[2].strip():
        try:
            json.loads(unfinished)
        except RecursionError:
            return  # too deep to tell here; whoever parses the line decides
        except ValueError:
            cause = "truncated, or not JSON: it ends in the middle of a record"
            raise InputError(source, cause) from None


def _without_pages(
    source: object, lines: pa.Array, page_keys: Collection[str]
) -> Iterator[pa.Array]:
    """Joined files can have pages among their records. Only a line's first bytes are looked at."""
    keys = "|".join((*_FIRST_KEYS_OF_PAGES, *page_keys))
    is_page = pc.match_substring_regex(lines, rf'^\s*(\[\s*\{{|\{{\s*"({keys})")')
    if not is_page.true_count:
        yield lines
        return

    def unwrapped() -> Iterator[bytes]:
        for line, page in zip(lines.to_pylist(), is_page.to_pylist(), strict=True):
            if page:
                yield from _Document(source, line, lambda _: b"", "utf-8").records(page_keys)
            else:
                yield line

    yield from line_arrays(unwrapped())


class _Document:
    """Steps through the arrays and pages around the records, holding one record at a time."""

    def __init__(
        self, source: object, head: bytes, read: Callable[[int], bytes], encoding: str
    ) -> None:
        self._source, self._read = source, read
        # A byte that is not UTF-8 passes through, so that it costs only its own record.
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        self._decode = codecs.getincrementaldecoder(encoding)(errors).decode
        self._text, self._at = self._decode(head), 0

    def records(self, page_keys: Collection[str]) -> Iterator[bytes]:
        while self._next():
            for record in self._unwrap(page_keys, _MAX_WRAPPING):
                yield record.encode(errors="surrogateescape").replace(b"\n", b"") + b"\n"

    def _unwrap(self, page_keys: Collection[str], levels: int) -> Iterator[str]:
        if levels and self._next() == "[":
            for _ in self._members("]"):
                yield from self._unwrap(page_keys, levels - 1)
        elif levels and self._next() == "{":
            yield from self._page_or_record(page_keys, levels)
        else:
            yield self._value()

    def _page_or_record(self, page_keys: Collection[str], levels: int) -> Iterator[str]:
        record, is_page = io.StringIO(), False
        for _ in self._members("}"):
            key = self._value()
            self._take(":")
            if key[1:-1] in page_keys and self._next() in ("[", "{"):
                is_page = True
                yield from self._unwrap(page_keys, 1 if self._next() == "[" else levels - 1)
            else:
                record.write(f",{key}:{self._value()}")
                self._refuse_past_the_limit(record.tell())
        if not is_page:
            yield f"{{{record.getvalue()[1:]}}}"

    def _members(self, closer: str) -> Iterator[None]:
        """Stops before each member of an array or an object, for the caller to read it."""
        self._take("[{")
        if self._next() == closer:
            self._take(closer)
            return
        yield
        while self._take("," + closer) == ",":
            yield

    def _value(self) -> str:
        """The text of the next value."""
        self._next()
        while True:
            try:
                _, end = _parse(self._text, self._at)
            except json.JSONDecodeError as error:
                # Unless the error is where the text read so far ends, reading on cannot mend it.
                is_cut = error.pos + 16 > len(self._text) or "Unterminated" in error.msg
                if is_cut and self._read_on():
                    continue
                raise self._corrupt(error.msg, error.pos) from None
            except RecursionError:
                raise InputError(self._source, "a record is nested too deeply") from None
            except ValueError:
                raise self._corrupt("a number is too long", self._at) from None
            # A number, such as the "1e+" of "1e+5", may go on in what is not read yet.
            if end + 2 < len(self._text) or not self._read_on():
                start, self._at = self._at, end
                return self._text[start:end]

    def _next(self) -> str:
        """The next character that is not space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_on():
                return ""
        self._at = found.start()
        return found[0]

    def _take(self, allowed: str) -> str:
        found = self._next()
        if not found or found not in allowed:
            raise self._corrupt(f"Expecting {' or '.join(allowed)}", self._at)
        self._at += 1
        return found

    def _read_on(self) -> bool:
        held = len(self._text) - self._at
        self._refuse_past_the_limit(held)
        # Doubling keeps the time spent on parsing a long record again in proportion to its length.
        if data := self._read(max(_READ_BYTES, min(held, MAX_RECORD_BYTES - held))):
            self._text, self._at = self._text[self._at :] + self._decode(data), 0
        return bool(data)

    def _refuse_past_the_limit(self, size: int) -> None:
        if size > MAX_RECORD_BYTES:
            raise InputError(self._source, f"a record is {OVER_THE_LIMIT}")

    def _corrupt(self, cause: str, at: int) -> InputError:
        place = repr(text) if (text := self._text[at : at + 30]) else "the end"
        cause = cause.removesuffix(" at")
        return InputError(self._source, f"truncated or corrupt ({cause} at {place})")
