"""Input files, on disk or on S3: finding them, opening them and telling when they change."""

import hashlib
import io
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
from pyarrow import fs
from zlib_ng import gzip_ng, zlib_ng

from oca_assets.core.errors import InputError, first_line
from oca_assets.core.progress import Progress
from oca_assets.core.s3 import s3_filesystem

HOME_MARKER = "oca-home.json"
_GZIP_MAGIC = b"\x1f\x8b"
_TAIL_BYTES = 4096
_DAMAGE: tuple[Any, ...] = (EOFError, zlib_ng.error, gzip_ng.BadGzipFile, pa.ArrowInvalid)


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
            return cls(fs.LocalFileSystem(), str(Path(text).expanduser().absolute()))
        if scheme != "s3" or "@" in rest.partition("/")[0]:
            raise InputError(text, "expected a path or s3://BUCKET/PATH")
        return cls(s3_filesystem(s3_anonymous), rest.rstrip("/"))

    def __str__(self) -> str:
        return f"s3://{self.path}" if self.filesystem.type_name == "s3" else self.path

    def __truediv__(self, name: str) -> "Location":
        return Location(self.filesystem, posixpath.normpath(f"{self.path}/{name}"))

    def files(self, must_exist: bool = True) -> list["SourceFile"]:
        """This file, or the files under this folder by name, hidden ones and homes aside."""
        try:
            info = self.filesystem.get_file_info(self.path)
            if info.type == fs.FileType.File:
                return [SourceFile(self, info.base_name, info.size, info.mtime_ns)]
            if info.type == fs.FileType.NotFound:
                if must_exist:
                    raise InputError(self, "no such file or folder")
                return []
            found = self.filesystem.get_file_info(fs.FileSelector(self.path, recursive=True))
        except OSError as error:
            raise InputError(self, error) from None
        named = {posixpath.relpath(i.path, self.path): i for i in found if i.is_file}
        homes = tuple(n.removesuffix(HOME_MARKER) for n in named if n.endswith(f"/{HOME_MARKER}"))
        return [
            SourceFile(self / name, name, info.size, info.mtime_ns)
            for name, info in sorted(named.items())
            if "/." not in f"/{name}" and not name.startswith(homes)
        ]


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
        with self.open_raw() as raw:
            tail = raw.read_at(_TAIL_BYTES, max(0, self.size - _TAIL_BYTES)) if self.size else b""
        return digest(self.name, self.size, self.modified_ns, tail)

    @contextmanager
    def open_raw(self) -> Iterator[pa.NativeFile]:
        try:
            with self.location.filesystem.open_input_file(self.location.path) as raw:
                yield raw
        except _DAMAGE as error:
            raise InputError(self, f"truncated or corrupt ({first_line(error)})") from None
        except OSError as error:
            raise InputError(self, f"cannot be read ({first_line(error)})") from None

    @contextmanager
    def open(self, progress: Progress | None = None) -> Iterator[io.BufferedReader]:
        """The file's bytes, inflated if it is gzip. Unlike DuckDB, this verifies the checksum."""
        with self.open_raw() as raw:
            if not self.size and self.name.endswith(".gz"):
                raise EOFError("the file is empty")
            stream: io.BufferedReader = io.BufferedReader(_Counted(raw, progress), 1 << 20)
            if stream.peek(2).startswith(_GZIP_MAGIC):
                stream = gzip_ng.open(stream)
            yield stream


class _Counted(io.RawIOBase):
    def __init__(self, raw: pa.NativeFile, progress: Progress | None) -> None:
        self._raw, self._progress = raw, progress

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> int:
        size: int = self._raw.readinto(buffer)
        if self._progress:
            self._progress.advance(size)
        return size


def fingerprint(files: Iterable[SourceFile]) -> str:
    """Names the files of one input in a partition's origin."""
    files = list(files)
    name = files[0].name if len(files) == 1 else f"{len(files)} files"
    return f"{name} {digest([file.fingerprint() for file in files])}"


def single_file(path: Path) -> SourceFile:
    if path.is_dir():
        raise InputError(path, "is a folder, not a file")
    return Location.parse(path).files()[0]
