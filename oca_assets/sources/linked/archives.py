"""The files of a dump that hold its records: in a folder, or in zips and tars."""

import io
import posixpath
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from oca_assets.core.compression import buffered, decompressed, read_errors
from oca_assets.core.errors import InputError, first_line
from oca_assets.core.files import Location, SourceFile
from oca_assets.core.progress import Progress, log
from oca_assets.sources.file_forms import (
    ARCHIVE_SUFFIXES,
    HEAD_BYTES,
    TAR,
    binary_form,
    head_of,
    is_note,
    not_read,
    refuse_unreadable,
    suffix,
)

T = TypeVar("T")
# Reads one unpacked file. Its first argument names that file in errors.
Read = Callable[[str, io.BufferedReader], Iterator[T]]

_MAX_ARCHIVE_DEPTH = 3  # figshare's "download all" is a zip of OpenCitations' zips
_NOT_THE_DUMP = "it is not in this dump's form"


@dataclass(frozen=True)
class Contents:
    """How to tell a dump's files: by their suffix, or failing that by their first bytes."""

    suffixes: tuple[str, ...]
    starts_right: Callable[[bytes], bool]
    opens_tars: bool = True  # or else the dump's reader gets each tar whole
    not_needed: re.Pattern[str] | None = None  # names of files that are published beside the dump

    def files(self, location: Location) -> tuple[list[SourceFile], list[str]]:
        """The files to read, and a warning of those that are not."""
        files = location.files()
        if len(files) == 1 and files[0].location == location:
            return files, []
        wanted = _without_twins([file.name for file in files])
        read, others = [], []
        for file in (file for file in files if file.name in wanted):
            if self.not_needed and self.not_needed.search(file.name):
                others.append(file.name)
            elif self._has_its_name(file, file.name) or self.starts_right(head_of(file)):
                read.append(file)
            else:
                others.append(file.name)
        warnings = not_read(others, _NOT_THE_DUMP)
        if not read:
            raise InputError(location, "; ".join(["holds no records", *warnings]))
        return read, warnings

    def unpacked(self, file: SourceFile, progress: Progress | None, read: Read[T]) -> Iterator[T]:
        """What `read` makes of the file, or of each file in it."""
        with file.open(progress) as stream:
            yield from self._unpack(str(file), stream, read, 0)

    def _has_its_name(self, source: object, name: str) -> bool:
        refuse_unreadable(source, name)
        return suffix(name) in (*self.suffixes, *ARCHIVE_SUFFIXES, ".parquet")

    def _unpack(
        self, source: str, stream: io.BufferedReader, read: Read[T], depth: int
    ) -> Iterator[T]:
        form = binary_form(stream.peek(512)[:512])
        if form is None or (form == TAR and not self.opens_tars):
            yield from read(source, stream)
            return
        if form not in _MEMBERS or depth == _MAX_ARCHIVE_DEPTH:
            raise InputError(source, f"is {form}, which cannot be read here; unpack or convert it")
        others = []
        for name, member in _MEMBERS[form](source, stream, depth):
            inner = f"{source}: {name}"
            with read_errors(inner):
                content = decompressed(buffered(_Forward(member)))
                if self._has_its_name(inner, name) or self.starts_right(content.peek(HEAD_BYTES)):
                    yield from self._unpack(inner, content, read, depth + 1)
                else:
                    others.append(name)
        for warning in not_read(others, _NOT_THE_DUMP):
            log.warning(f"{source}: {warning}")


def _without_twins(names: Collection[str]) -> set[str]:
    """Without notes, and without the other forms in which a release of ROR repeats its records."""
    stems = {name: name.lower().rpartition(suffix(name) or "/")[0] for name in names}
    in_json = {stems[name] for name in names if suffix(name) == ".json"}
    in_v2 = {stem.removesuffix("_schema_v2") for stem in in_json if stem.endswith("_schema_v2")}
    return {
        name
        for name, stem in stems.items()
        if not is_note(name)
        and not (stem in in_v2 and suffix(name) in (".json", ".csv"))
        and not (stem in in_json and suffix(name) == ".csv" and "ror-data" in stem)
    }


def _zip_members(source: str, stream: io.BufferedReader, depth: int) -> Iterator[tuple[str, Any]]:
    with tempfile.TemporaryFile() as copy:
        if depth:  # a zip is read from its end, and a member of an archive cannot be
            shutil.copyfileobj(stream, copy)
        with zipfile.ZipFile(copy if depth else stream) as archive:
            wanted = _without_twins(archive.namelist())
            for item in archive.infolist():
                if item.filename in wanted and not item.is_dir():
                    try:
                        member = archive.open(item)
                    except RuntimeError as error:  # a password, or a method that Python lacks
                        raise InputError(source, f"{first_line(error)}; unpack it") from None
                    with member:
                        yield item.filename, member


def _tar_members(source: str, stream: io.BufferedReader, depth: int) -> Iterator[tuple[str, Any]]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_CheckedHeader) as archive:
        for item in archive:
            if item.isfile() and not is_note(item.name):
                yield posixpath.normpath(item.name), archive.extractfile(item)
    refuse_data_after_tar(source, stream)


def refuse_data_after_tar(source: str, stream: io.BufferedReader) -> None:
    """Reading to the end verifies the checksum. Anything but padding there is a second archive."""
    while rest := stream.read(1 << 20):
        if rest.strip(b"\0"):
            raise InputError(source, "has data after the end of the archive; unpack it")


_MEMBERS = {"a zip archive": _zip_members, TAR: _tar_members}


class _CheckedHeader(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the end, and so loses the rest in silence."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":  # the zeros that do end an archive
                raise
            raise tarfile.ReadError(str(error)) from None


class _Forward(io.RawIOBase):
    """A member of an archive, to be read once from its start."""

    def __init__(self, member: io.BufferedIOBase) -> None:
        self._member = member

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._member.readinto(buffer)
