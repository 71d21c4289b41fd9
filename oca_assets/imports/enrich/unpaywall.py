"""Unpaywall's record of a DOI, and the copy of the work that may be deposited."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import requests
from pydantic import BaseModel

from oca_assets.core.atomic import move_into_place, scratch_folder
from oca_assets.core.http import Client, HttpError, request_name
from oca_assets.imports.config import Files
from oca_assets.imports.enrich.pdfs import NoPdfError
from oca_assets.schema.import_records import Access

# Embargoes end, and a new DOI takes some days to reach Unpaywall.
_ASK_AGAIN_SECONDS = 30 * 86_400
_UNKNOWN = b"null"  # what is kept for a DOI that Unpaywall does not know


# Unpaywall sends null for what it does not know, so a missing key is a broken reply.
class Location(BaseModel):
    url_for_pdf: str | None
    license: str | None
    version: str | None


class Reply(BaseModel):
    doi: str
    oa_status: str | None
    best_oa_location: Location | None
    oa_locations: list[Location]


def explain_refusal(reply: requests.Response) -> str | None:
    refuses = "Unpaywall refuses the request (422); check institution.email in imports.toml"
    return refuses if reply.status_code == 422 else None


def look_up(
    client: Client, doi: str, email: str, replies: Path, failure: HttpError | None = None
) -> Reply | None:
    """None for a DOI that Unpaywall does not know. Replies are kept in `replies`.

    With a `failure`, the server is not asked again, and only a kept reply will do.
    """
    kept = replies / f"{hashlib.sha256(doi.encode()).hexdigest()[:32]}.json"
    request = request_name("GET", doi)  # without the e-mail address
    with suppress(FileNotFoundError, HttpError):
        if time.time() - kept.stat().st_mtime < _ASK_AGAIN_SECONDS:
            body = kept.read_bytes()
            return None if body == _UNKNOWN else _parsed(client, body, doi, request)
    if failure:
        raise failure
    answer = client.send(
        "GET",
        quote(doi),
        lambda reply: reply.content if reply.ok else None,
        accept=(404,),
        params={"email": email},
    )
    found = None if answer is None else _parsed(client, answer, doi, request)
    with scratch_folder(replies) as scratch:
        (scratch / kept.name).write_bytes(answer or _UNKNOWN)
        move_into_place(scratch / kept.name, kept)
    return found


def _parsed(client: Client, body: bytes, doi: str, request: str) -> Reply | None:
    try:
        reply = client.checked(json.loads(body), Reply, request)
    except (ValueError, RecursionError):
        raise client.bad_reply(request, "is not Unpaywall's JSON") from None
    return reply if reply.doi.lower() == doi else None


def access_of(reply: Reply | None, files: Files, fetch: Callable[[str], str]) -> Access:
    """The licence and version are those of the very copy that is fetched."""
    if reply is None:
        return Access(note="Unpaywall does not know the DOI")
    best = reply.best_oa_location
    copies = reply.oa_locations or ([best] if best else [])
    licensed = [copy for copy in copies if (copy.license or "").lower() in files.licences]
    wanted = [copy for version in files.versions for copy in licensed if copy.version == version]
    failures = []
    for copy in wanted:
        if copy.url_for_pdf:
            try:
                pdf = fetch(copy.url_for_pdf)
                return Access(reply.oa_status, copy.license, copy.version, copy.url_for_pdf, pdf)
            except NoPdfError as error:
                failures.append(str(error))
    if wanted:
        note = "; ".join(dict.fromkeys(failures)) or "Unpaywall has no link to a PDF"
    elif licensed:
        note = "no copy under a listed licence is of a listed version"
    else:
        note = "no copy has a listed licence" if copies else "there is no open copy"
    if not best:
        return Access(reply.oa_status, note=note)
    return Access(reply.oa_status, best.license, best.version, best.url_for_pdf, note=note)
