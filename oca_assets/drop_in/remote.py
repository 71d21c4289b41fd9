"""A file, a pattern or a URL, as local files."""

import fnmatch
import glob
import re
import shutil
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.core.files import Location


def local_parquet_files(source: str, downloads: Path, s3_anonymous: bool | None) -> list[Path]:
    if source.startswith(("http://", "https://")):
        return [_download(source, downloads / "0.parquet")]
    if "://" in source:
        return _copy_from_s3(source, downloads, s3_anonymous)
    path = Path(source).expanduser()
    if path.is_file():
        return [path]
    matches = (
        path.glob("[!.]*.parquet")
        if path.is_dir()
        else map(Path, glob.glob(str(path), recursive=True))
    )
    if not (files := sorted(matches)):
        raise InputError(source, "no such file")
    return files


def _download(url: str, to: Path) -> Path:
    from oca_assets.core.http import Client  # slow to import, and a local file does not need it

    with Client(url) as client:
        client.download("", to)
    return to


def _copy_from_s3(source: str, downloads: Path, anonymous: bool | None) -> list[Path]:
    folder = re.sub(r"/[^/]*[*?\[].*", "", source)
    pattern = source if folder != source else "*.parquet"
    copies: list[Path] = []
    for file in Location.parse(folder, anonymous).files():
        if str(file) == source or fnmatch.fnmatchcase(str(file), pattern):
            copies.append(downloads / f"{len(copies):06d}.parquet")
            with file.open_bytes() as raw, copies[-1].open("wb") as copy:
                shutil.copyfileobj(raw, copy, 16 << 20)
    if not copies:
        raise InputError(source, "no such file")
    return copies
