"""Input files, on disk or on S3: finding them, opening them and telling when they change."""

import hashlib
import io
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import pyarrow as pa
from pyarrow import fs

from oca_assets.core.compression import COMPRESSED, decompressed, read_errors
from oca_assets.core.errors import InputError, require_utf8
from oca_assets.core.progress import Progress
from oca_assets.core.s3 import outlast_outage, s3_filesystem

T = TypeVar("T")

HOME_MARKER = "oca-home.json"
_TAIL_BYTES = 4096
_LOCAL_READ_BYTES = 1 << 20
_S3_READ_BYTES = 16 << 20  # each read is a request, which costs time and money
# Many files are opened only for a look at how they start, so the first reads are short.
_FIRST_READS_BYTES = (1 << 16, 1 << 20)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Location:
    """A file or a folder, which may not exist."""

    filesystem: fs.FileSystem
    path: str

    @classmethod
    def parse(cls, text: str | Path, s3_anonymous: bool | None = None) -> Self:
        scheme, separator, rest = str(text).partition("://")
        if not separator:
            path = str(Path(os.path.expanduser(text)).absolute())
            require_utf8(path)
            return cls(fs.LocalFileSystem(), path)
        bucket = rest.partition("/")[0]
        if scheme != "s3" or not bucket or "@" in bucket:
            raise InputError(text, "expected a path or s3://BUCKET/PATH")
        return cls(s3_filesystem(bucket, s3_anonymous), rest.rstrip("/"))

    @property
    def is_on_s3(self) -> bool:
        return bool(self.filesystem.type_name == "s3")

    def patiently(self, request: Callable[[], T]) -> T:
        """Every request to the file system goes through here, so an outage of S3 loses nothing."""
        return outlast_outage(self.path, request) if self.is_on_s3 else request()

    def __str__(self) -> str:
        return f"s3://{self.path}" if self.is_on_s3 else self.path

    def __truediv__(self, name: str) -> "Location":
        return Location(self.filesystem, posixpath.normpath(f"{self.path}/{name}"))

    def files(self, must_exist: bool = True) -> list["SourceFile"]:
        """This file, or the files under this folder by name, hidden ones and homes aside."""
        try:
            info = self.patiently(lambda: self.filesystem.get_file_info(self.path))
            if info.type == fs.FileType.File:
                return [SourceFile(self, info.base_name, info.size, info.mtime_ns)]
            if info.type == fs.FileType.NotFound:
                if must_exist:
                    raise InputError(self, "no such file or folder")
                return []
            everything = fs.FileSelector(self.path, recursive=True)
            found = self.patiently(lambda: self.filesystem.get_file_info(everything))
        except (OSError, pa.ArrowInvalid) as error:
            raise InputError(self, error) from None
        named = {} if self.is_on_s3 else dict.fromkeys(_broken_links(self.path), (0, 0))
        named |= {
            posixpath.relpath(i.path, self.path): (i.size, i.mtime_ns) for i in found if i.is_file
        }
        homes = tuple(n.removesuffix(HOME_MARKER) for n in named if n.endswith(f"/{HOME_MARKER}"))
        return [
            SourceFile(self / name, name, size, modified_ns)
            for name, (size, modified_ns) in sorted(named.items())
            if "/." not in f"/{name}" and not name.startswith(homes)
        ]


def _broken_links(folder: str) -> Iterator[str]:
    """Arrow's listing leaves them out, and so would lose the files of a disk that is not there."""
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            require_utf8(path)
            if not os.path.exists(path):
                yield os.path.relpath(path, folder)


@dataclass(frozen=True)
class SourceFile:
    location: Location
    name: str  # within its source
    size: int
    modified_ns: int

    def __str__(self) -> str:
        return str(self.location)

    def fingerprint(self) -> str:
        """Changes when the file does, without reading it all.

        The tail holds gzip's checksum or Parquet's footer, which catches a rewrite that kept both
        the size and the time.
        """
        with self.open_bytes() as stream:
            stream.seek(max(0, self.size - _TAIL_BYTES))
            tail = stream.read(_TAIL_BYTES)
        return digest(self.name, self.size, self.modified_ns, tail)

    @contextmanager
    def open_native(self) -> Iterator[pa.NativeFile]:
        """Lets Arrow fetch ranges side by side. Wrap each read in `location.patiently`."""
        place = self.location
        with (
            read_errors(self),
            place.patiently(lambda: place.filesystem.open_input_file(place.path)) as raw,
        ):
            yield raw

    @contextmanager
    def open_raw(self) -> Iterator[io.RawIOBase]:
        """The file as it is stored, of which only the bytes that are asked for are fetched."""
        with self.open_native() as native:
            yield _Reads(self.location, native, None)

    @contextmanager
    def open_bytes(self, progress: Progress | None = None) -> Iterator[io.BufferedReader]:
        """The file's bytes as they are stored."""
        size = _S3_READ_BYTES if self.location.is_on_s3 else _LOCAL_READ_BYTES
        with self.open_native() as native:
            reads = _Reads(self.location, native, progress, _FIRST_READS_BYTES)
            yield io.BufferedReader(reads, size)

    @contextmanager
    def open(self, progress: Progress | None = None) -> Iterator[io.BufferedReader]:
        """The file's bytes, decompressed if they are compressed."""
        with self.open_bytes(progress) as stream:
            if not self.size and re.search(f"(?i){COMPRESSED}$", self.name):
                raise EOFError("the file is empty")
            yield decompressed(stream)


class _Reads(io.RawIOBase):
    """Keeps the position itself, so that a read that failed can be made again."""

    def __init__(
        self,
        location: Location,
        raw: pa.NativeFile,
        progress: Progress | None,
        first_sizes: Iterable[int] = (),
    ) -> None:
        self._location, self._raw, self._progress = location, raw, progress
        self._first_sizes = iter(first_sizes)
        self._position, self._size = 0, int(raw.size())

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, (0, self._position, self._size)[whence] + offset)
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        view = memoryview(buffer)[: next(self._first_sizes, None)]

        def read() -> int:
            self._raw.seek(self._position)
            return int(self._raw.readinto(view))

        size = self._location.patiently(read)
        self._position += size
        if self._progress:
            self._progress.advance(size)
        return size


def fingerprint(files: Iterable[SourceFile]) -> str:
    """Names the files of one input in a partition's origin."""
    files = list(files)
    name = files[0].name if len(files) == 1 else f"{len(files)} files"
    return f"{name} {digest([file.fingerprint() for file in files])}"


def files_in(fingerprint: str) -> int:
    """How many files an input had."""
    counted = re.fullmatch(r"([0-9]+) files \w+", fingerprint)
    return int(counted[1]) if counted else 1


def single_file(path: Path) -> SourceFile:
    if path.is_dir():
        raise InputError(path, "is a folder, not a file")
    return Location.parse(path).files()[0]
