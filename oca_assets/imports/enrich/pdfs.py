"""Full texts, fetched once each and checked."""

import hashlib
import re
import time
from pathlib import Path
from typing import BinaryIO

import requests
import urllib3

from oca_assets.core.atomic import move_into_place, scratch_folder
from oca_assets.imports.enrich.public_web import PrivateAddressError
from oca_assets.schema.import_records import OwnFile

_TIMEOUT_SECONDS = (10.0, 30.0)  # to connect, and of silence
_MOST_SECONDS = 300
_ASK_AGAIN_SECONDS = 7 * 86_400
# Readers look for a PDF's first and last marks within this many bytes of its ends.
_SLACK = 1024


class NoPdfError(Exception):
    def __init__(self, reason: str, is_passing: bool = False) -> None:
        super().__init__(reason)
        self.is_passing = is_passing


def fetch_pdf(
    session: requests.Session,
    url: str,
    folder: Path,
    max_megabytes: float,
    own: OwnFile | None = None,
) -> str:
    """The file's name in `folder`. A refusal is remembered for a week.

    A record's `own` file may be of another kind than PDF, if it has a checksum to prove it by.
    """
    ending = own and own.md5 and re.search(r"(?:\.tar)?\.[a-z0-9]{1,8}$", own.name.lower())
    suffix = ending[0] if ending else ".pdf"
    stem = hashlib.sha256(url.encode(errors="replace")).hexdigest()[:32]
    file, refusal = folder / f"{stem}{suffix}", folder / f"{stem}.{max_megabytes:g}.refused"
    if file.is_file():
        _check_size(file.stat().st_size, max_megabytes)
        return file.name
    if refusal.is_file() and time.time() - refusal.stat().st_mtime < _ASK_AGAIN_SECONDS:
        raise NoPdfError(refusal.read_text("utf-8"))
    with scratch_folder(folder) as scratch:
        try:
            with (scratch / file.name).open("w+b") as out:
                _download(session, url, out, max_megabytes)
                _check_content(out, suffix, own.md5 if own else None)
        except NoPdfError as error:
            if not error.is_passing:
                refusal.write_text(str(error), "utf-8")
            raise
        move_into_place(scratch / file.name, file)
    return file.name


def _check_size(size: int, max_megabytes: float) -> None:
    if size > max_megabytes * 1e6:
        raise NoPdfError(f"the file is larger than {max_megabytes:g} MB")


def _download(session: requests.Session, url: str, out: BinaryIO, max_megabytes: float) -> None:
    deadline = time.monotonic() + _MOST_SECONDS
    with _opened(session, url) as reply:
        if (status := reply.status_code) != 200:
            raise NoPdfError(f"the server answered {status}", status in (408, 429) or status >= 500)
        _check_size(reply.raw.length_remaining or 0, max_megabytes)
        try:
            # read1 returns what has arrived, so a server that trickles cannot outlast the deadline.
            while piece := reply.raw.read1(1 << 16, decode_content=True):
                _check_size(out.tell() + len(piece), max_megabytes)
                if time.monotonic() > deadline:
                    raise NoPdfError(f"the download took over {_MOST_SECONDS} seconds")
                out.write(piece)
        except urllib3.exceptions.HTTPError:
            raise NoPdfError("the download broke off", is_passing=True) from None


def _check_content(out: BinaryIO, suffix: str, md5: str | None) -> None:
    size = out.tell()
    out.seek(0)
    if md5 and hashlib.md5(out.read(), usedforsecurity=False).hexdigest() != md5:
        raise NoPdfError("the file is not the one that the record lists", is_passing=True)
    if suffix != ".pdf":
        return
    out.seek(0)
    if not out.read(_SLACK).lstrip(b"\xef\xbb\xbf\0 \t\r\n").startswith(b"%PDF-"):
        raise NoPdfError("the file is not a PDF")
    out.seek(max(0, size - _SLACK))
    if b"%%EOF" not in out.read():
        raise NoPdfError("the PDF is cut short", is_passing=True)


def _opened(session: requests.Session, url: str) -> requests.Response:
    try:
        return session.get(url, stream=True, timeout=_TIMEOUT_SECONDS)
    except PrivateAddressError:
        raise NoPdfError("its address is private") from None
    except requests.TooManyRedirects:
        raise NoPdfError("the server redirects without end") from None
    except (ValueError, urllib3.exceptions.LocationValueError):
        raise NoPdfError("its address is not a web address") from None
    except (OSError, urllib3.exceptions.HTTPError) as error:
        raise NoPdfError(f"the connection failed ({type(error).__name__})", True) from None
