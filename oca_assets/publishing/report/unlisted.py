"""The files of a report by version 0.1.0, which left a marker in the folder and no ledger."""

import re
from collections.abc import Iterator
from pathlib import Path

from oca_assets.core.atomic import sha256

_MARKER = ".oca-report"
# How the checksums of the style sheet and of the five scripts begin.
_STATIC = ("48e60b0038", "983089f1fb", "f233466aee", "5d5d0222e0", "8de378b90c", "6f3d5b87a6")
_PAGE = rb"<!doctype html>.* oca-assets 0\.1\.0</p>\n</footer>.*</html>"
_GENERATED = {
    r"index\.html": _PAGE,
    r"(journals|countries|institutions)/([SI]\d+|[A-Z]{2}|0\w{8}|[0-9a-f]{32})\.html": _PAGE,
    r"data/[a-z]+(-\d+)*\.js": rb"oca\.receive\([^\n]*\)\);\n",
    r"assets/site\.js": rb"const site = [^\n]*;\n",
    r"assets/plotly\.min\.js": rb"/\*\*\n\* plotly\.js .*",
}
_STATIC_NAME = r"assets/(report\.css|(charts|common|entity|index|journal)\.js)"


def unlisted_report(folder: Path) -> Iterator[Path]:
    if not (folder / _MARKER).exists():
        return
    yield folder / _MARKER
    for path in filter(Path.is_file, [folder / "index.html", *folder.glob("*/*")]):
        name = path.relative_to(folder).as_posix()
        if re.fullmatch(_STATIC_NAME, name) and sha256(path).startswith(_STATIC):
            yield path
        for names, content in _GENERATED.items():
            if re.fullmatch(names, name) and re.fullmatch(content, path.read_bytes(), re.DOTALL):
                yield path
