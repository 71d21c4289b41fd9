"""The table `funder_registry`, from the registry in RDF or from its list of names."""

import io
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from oca_assets.core.files import SourceFile
from oca_assets.core.progress import Progress
from oca_assets.sources.file_forms import HEAD_BYTES
from oca_assets.sources.funder_registry.name_list import listed_funders, starts_as_name_list
from oca_assets.sources.funder_registry.rdf import concepts
from oca_assets.sources.linked.archives import Contents
from oca_assets.sources.linked.parsed_dump import ParsedDump

_BATCH_LINES = 2048
_TEXT = "VARCHAR"
_KEYS = {
    **dict.fromkeys(("id", "name", "country_code", "type", "subtype"), _TEXT),
    "labels": [{"name": _TEXT, "is_short": "BOOLEAN"}],
    **{links: [_TEXT] for links in ("parents", "successors")},
    "is_deprecated": "BOOLEAN",
}
_CONTENTS = Contents((".rdf",), lambda head: b"/skos/core#" in head or starts_as_name_list(head))


def _lines(
    files: Sequence[SourceFile], progress: Progress | None, _cores: int, most: int | None
) -> Iterator[list[str]]:
    every_line = (
        json.dumps({"file": file.name, "position": position} | funder)
        for file in files
        for position, funder in enumerate(_CONTENTS.unpacked(file, progress, _funders), 1)
    )
    lines = islice(every_line, most)
    while batch := list(islice(lines, _BATCH_LINES)):
        yield batch


def _funders(source: str, stream: io.BufferedReader) -> Iterator[dict[str, Any]]:
    read = listed_funders if starts_as_name_list(stream.peek(HEAD_BYTES)) else concepts
    return read(source, stream)


REGISTRY_DUMP = ParsedDump(
    "funder_registry", _CONTENTS, _lines, _KEYS, "sources/funder_registry/funders.sql"
)
