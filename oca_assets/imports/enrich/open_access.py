"""Open-access status and files, for the works that may be deposited."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from oca_assets.core.http import Client, HttpError
from oca_assets.core.progress import SECONDS_BETWEEN_LINES, log
from oca_assets.imports.config import Config
from oca_assets.imports.enrich.pdfs import NoPdfError, fetch_pdf
from oca_assets.imports.enrich.public_web import public_session
from oca_assets.imports.enrich.unpaywall import access_of, explain_refusal, look_up
from oca_assets.imports.statuses import NEW
from oca_assets.schema.import_records import Access, OwnFile, Publication

NO_EMAIL = "Unpaywall was not asked, since institution.email is not set"
UNANSWERED = "Unpaywall gave no answer: "
_FAILURES_IN_A_ROW = 3  # after which it is no use asking


def with_access(
    publications: Sequence[Publication],
    config: Config,
    unpaywall_url: str,
    replies: Path,
    pdfs: Path,
    is_demo: bool = False,
) -> list[Publication]:
    sharing = Counter(each.record.doi for each in publications)
    with (
        Client(unpaywall_url, per_second=None if is_demo else 10, explain=explain_refusal) as api,
        public_session(unpaywall_url if is_demo else None) as web,
    ):
        fetch = partial(fetch_pdf, web, folder=pdfs, max_megabytes=config.files.max_megabytes)

        failures: list[HttpError] = []

        def access(doi: str | None) -> Access:
            if not doi:
                return Access(note="it has no DOI")
            if sharing[doi] > 1:  # as the abstracts of a supplement do
                return Access(note="another work has the same DOI, so the file may not be its own")
            if not config.institution.email:
                return Access(note=NO_EMAIL)
            last = failures[-1] if len(failures) >= _FAILURES_IN_A_ROW else None
            try:
                reply = look_up(api, doi, config.institution.email, replies, last)
            except HttpError as error:
                failures.append(error)
                return Access(note=f"{UNANSWERED}{error}")
            if not last:
                failures.clear()
            return access_of(reply, config.files, fetch)

        def with_own_file(found: Access, own: OwnFile | None) -> Access:
            if found.pdf or not own:
                return found
            if own.licence not in config.files.licences:
                note = f"the licence of its own file, {own.licence or 'none'}, is not listed"
                return replace(found, note=f"{found.note}; {note}")
            try:
                return Access(found.status, own.licence, None, own.url, fetch(own.url, own=own))
            except NoPdfError as error:
                return replace(found, note=f"{found.note}; its own file: {error}")

        done, last_line = [], time.monotonic()
        for each in publications:
            # A draft may be one that a deposit left half made, and that still needs its file.
            is_wanted = each.status == NEW or (each.held and each.held.state == "workspace")
            found = with_own_file(access(each.record.doi), each.record.file) if is_wanted else None
            done.append(replace(each, access=found) if found else each)
            if time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
                log.info(f"Open access and files: {len(done):,} of {len(publications):,} works")
                last_line = time.monotonic()
    return done
