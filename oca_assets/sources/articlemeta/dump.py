"""The documents of a dump, whichever way it was made. The form is told by content, not by name."""

import codecs
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bson.raw_bson import RawBSONDocument

from oca_assets.core.compression import COMPRESSED
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, SourceFile, fingerprint
from oca_assets.core.progress import Progress
from oca_assets.sources.articlemeta.document import RAW_BSON
from oca_assets.sources.file_forms import is_note, not_read
from oca_assets.sources.json_records import json_records
from oca_assets.sources.lines import MAX_RECORD_BYTES, line_batches

_ARCHIVE_MAGIC = bytes.fromhex("6de29981")
_ARTICLES = re.compile(rf"(^|/)articles\.bson({COMPRESSED})?$")
# The other collections, and what mongodump writes about them.
_OF_MONGODUMP = re.compile(rf"(\.bson|\.metadata\.json|\bprelude\.json)({COMPRESSED})?$")
_UTF16_JSON = (codecs.BOM_UTF16_LE + b"{\0", codecs.BOM_UTF16_LE + b"[\0")


@dataclass(frozen=True)
class Dump:
    file: SourceFile
    warnings: Sequence[str] = ()  # of the files beside it that are not read

    @classmethod
    def find(cls, location: Location) -> "Dump":
        """`location` is the dump, or a folder that `mongodump` wrote."""
        files = location.files()
        if len(files) > 1:
            files = [file for file in files if not is_note(file.name)]
        dumps = files if len(files) == 1 else [f for f in files if _ARTICLES.search(f.name)]
        if len(dumps) != 1:
            raise InputError(location, "holds no single articles.bson; name the dump's file")
        others = [f.name for f in files if f not in dumps and not _OF_MONGODUMP.search(f.name)]
        return cls(dumps[0], not_read(others, f"the dump is {dumps[0].name}"))

    def __str__(self) -> str:
        return str(self.file)

    @property
    def name(self) -> str:
        return self.file.name

    def fingerprint(self) -> str:
        return fingerprint([self.file])

    def documents(self) -> Iterator[tuple[int, object]]:
        """Each with its position. A JSON line is still bytes: see `decode`."""
        with self.file.open(Progress("Reading ArticleMeta", self.file.size)) as stream:
            head = stream.peek(64)
            if head.startswith(_ARCHIVE_MAGIC):
                raise InputError(
                    self,
                    "is a `mongodump --archive` file. Convert it with `mongorestore --archive=FILE"
                    " && mongodump --db articlemeta --collection articles` (add --gzip to"
                    " mongorestore if it is compressed), then use dump/articlemeta/articles.bson",
                )
            # BSON starts with a 32-bit length, whose high byte is 0 or 1. No JSON text has those.
            if head[3:4] in (b"\0", b"\1") and not head.startswith(_UTF16_JSON):
                yield from enumerate(self._bson(stream), 1)
            else:
                for batch in line_batches(json_records(self.file, stream, ["objects"])):
                    yield from zip(*batch.to_pydict().values(), strict=True)

    def _bson(self, stream: io.BufferedReader) -> Iterator[RawBSONDocument]:
        while prefix := stream.read(4):
            size = int.from_bytes(prefix, "little")
            if not 5 <= size <= MAX_RECORD_BYTES:
                raise EOFError(f"a document claims {size:,} bytes")
            data = prefix + stream.read(size - 4)
            if len(data) != size or data[-1] != 0:
                raise EOFError("a document is cut short")
            yield RawBSONDocument(data, RAW_BSON)


def decode(document: object) -> object:
    return json.loads(document) if isinstance(document, bytes) else document
