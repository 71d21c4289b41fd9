"""The table `orcid`, from the public data file's archive or from records in files of their own."""

import io
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from oca_assets.core.files import SourceFile
from oca_assets.core.progress import Progress
from oca_assets.sources.file_forms import TAR, binary_form, is_note
from oca_assets.sources.linked.archives import Contents, refuse_data_after_tar
from oca_assets.sources.linked.parsed_dump import ParsedDump
from oca_assets.sources.orcid.record import Document
from oca_assets.sources.orcid.tar import tar_files
from oca_assets.sources.orcid.workers import parsed

_MAX_RECORD_BYTES = 256 << 20  # ORCID allows 10,000 works, and each takes a few kB
_TEXT = "VARCHAR"
_KEYS = {
    **dict.fromkeys(("id", "given_names", "family_name", "credit_name"), _TEXT),
    "other_names": [_TEXT],
    "employments": [
        dict.fromkeys(("name", "country", "start_year", "end_year", "id_source", "id"), _TEXT)
    ],
    "dois": [_TEXT],
}
_CONTENTS = Contents(
    (".xml",),
    lambda head: b"www.orcid.org/ns/" in head,
    opens_tars=False,
    # The eleven archives that are published with the summaries, and are many times their size.
    not_needed=re.compile(r"(?i)ORCID_.*_activities_\w\.tar\.gz"),
)


def _lines(
    files: Sequence[SourceFile], progress: Progress | None, cores: int, most: int | None
) -> Iterator[list[str]]:
    return parsed(islice(_documents(files, progress), most), cores)


def _documents(files: Iterable[SourceFile], progress: Progress | None) -> Iterator[Document]:
    for file in files:
        members = _CONTENTS.unpacked(file, progress, _members)
        for position, (name, xml) in enumerate(members, 1):
            yield file.name, position, "" if name == file.name else name, xml


def _members(source: str, stream: io.BufferedReader) -> Iterator[tuple[str, bytes | None]]:
    if binary_form(stream.peek(512)[:512]) == TAR:
        for path, xml in tar_files(stream, _MAX_RECORD_BYTES):
            if not is_note(path):
                yield path.rpartition("/")[2], xml
        refuse_data_after_tar(source, stream)
    else:
        xml = stream.read(_MAX_RECORD_BYTES + 1)
        yield posixpath.basename(source), xml if len(xml) <= _MAX_RECORD_BYTES else None


ORCID_DUMP = ParsedDump("orcid", _CONTENTS, _lines, _KEYS, "sources/orcid/people.sql")
