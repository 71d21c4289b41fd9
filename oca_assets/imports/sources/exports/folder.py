"""The export files of an import, and our copies of those that have been taken away or replaced."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from oca_assets.core.atomic import move_into_place, scratch_folder, sha256
from oca_assets.core.errors import InputError
from oca_assets.imports.sources.collect import joined, nameless
from oca_assets.imports.sources.exports.read import read_export
from oca_assets.schema.import_records import Harvest


def read_exports(paths: Sequence[Path], copies: Path) -> Harvest:
    """A file that cannot be read is a failure, and the others are read all the same."""
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    named: set[str] = set()
    harvests = {file: _read(file, named) for file in files}
    current = {_keep(file, copies) for file in files if harvests[file].records}
    keys = {record.key for harvest in harvests.values() for record in harvest.records}
    earlier = []
    for copy in sorted(set(copies.glob("[!.]*")) - current):
        harvest = _read(copy, set())
        gone = [replace(r, is_from_copy=True) for r in harvest.records if r.key not in keys]
        if not gone and not harvest.failures:
            copy.unlink()  # the files that are there have all its records
            continue
        note = f"{len(gone):,} records of an export that is gone are read from {copy}"
        notes = [f"{note}; delete that copy to forget them"] if gone else []
        earlier.append(Harvest(gone, len(gone), warnings=notes, failures=harvest.failures))
    whole = joined([*earlier, *harvests.values()], nameless)
    whole.warnings += [
        f"{path} holds no export files"
        for path in paths
        if not any(file.is_relative_to(path) for file in files)
    ]
    return whole


def _files(path: Path) -> Iterator[Path]:
    """A folder stands for all that is in or below it, but for hidden files and Office's locks."""
    if not path.is_dir():
        yield path
        return
    for file in sorted(path.rglob("*")):
        is_hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        if (
            file.is_file()
            and not is_hidden
            and file.name.lower() not in ("thumbs.db", "desktop.ini")
        ):
            yield file


def _read(file: Path, named: set[str]) -> Harvest:
    try:
        if not file.exists():
            raise InputError(file, "there is no such file or folder (`files` in [sources])")
        return read_export(file, named)
    except InputError as error:
        return Harvest(failures={str(file): str(error)})


def _keep(file: Path, copies: Path) -> Path:
    """Named by its content too, since every export of Web of Science is called savedrecs."""
    copy = copies / f"{sha256(file)[:12]}-{file.name[-100:]}"
    if not copy.exists():
        with scratch_folder(copies) as scratch:
            shutil.copyfile(file, scratch / copy.name)
            move_into_place(scratch / copy.name, copy)
    return copy
