"""Digests of the package's own code, so that results of other code are never taken as current."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


@cache
def code_digest(*names: str) -> str:
    """Of the named files and folders of the package."""
    digest = hashlib.sha256()
    for name in names:
        path = _PACKAGE / name
        files = (
            [f for f in path.rglob("*") if f.suffix in (".py", ".sql", ".txt")]
            if path.is_dir()
            else [path]
        )
        for file in sorted(files):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


def method_version() -> str:
    """Of all the code that decides a stored row."""
    return code_digest(
        "core/macros.sql", "schema", "sources", "linking", "indicators", "observatory"
    )
