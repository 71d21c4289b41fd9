"""Depositing through DSpace's REST API. Nothing else in the project writes to a repository."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.http import HttpError
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.core.text import short
from oca_assets.imports.deposit.describe import Describer
from oca_assets.imports.deposit.destinations import Destinations
from oca_assets.imports.deposit.ledger import Entry, Ledger, keys_of
from oca_assets.imports.deposit.metadata import pdf_name, pdf_of, values_of
from oca_assets.imports.deposit.people import People
from oca_assets.imports.deposit.placement import Placement, no_field_for, place
from oca_assets.imports.deposit.submissions import DRAFTS, IncompleteError, Submission, Submitter
from oca_assets.imports.dspace import replies
from oca_assets.imports.dspace.client import DSpaceClient, solr_phrase
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.dspace.items import works_among
from oca_assets.imports.dspace.search import other_items, public_items
from oca_assets.imports.matching.groups import group_records
from oca_assets.imports.sources.values import text
from oca_assets.imports.statuses import NEW, REJECTED
from oca_assets.schema.import_records import Publication, Record

_RESULTS = {
    "review": "sent to review",
    "public": "public",
    "draft": "left as drafts",
    "removed": "removed from the repository",
    "before": "deposited before",
    "held": "in the repository already",
    "waiting": "left for the next deposit",
    "failed": "failed",
}
_WORDS_SEARCHED = 20  # of a title. A server refuses a very long address
_FAILURES_IN_A_ROW = 3  # of the server or the connection, after which it is no use going on


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)  # by the keys of `_RESULTS`
    notes: list[str] = field(default_factory=list)

    @property
    def failed(self) -> int:
        return self.counts["failed"]

    @property
    def summary(self) -> str:
        counts = [f"{self.counts[k]:,} {words}" for k, words in _RESULTS.items() if self.counts[k]]
        return "\n".join([", ".join(counts) or "nothing to deposit", *self.notes])


def deposit(
    publications: Sequence[Publication],
    repository: Repository,
    settings: Settings,
    pdfs: Path,
    ledger: Path,
    limit: int | None = None,
    compared: Collection[str] = (),
) -> Outcome:
    """Makes an item of each new publication, and finishes what an earlier deposit began.

    `compared` are the ids of the repository's items that the publications were matched against.
    """
    with logged_in(repository, settings, "a deposit") as client:
        book = Ledger(ledger, client.url)
        with book.locked():
            return _Deposit(client, repository, book, pdfs, compared).run(publications, limit)


def logged_in(repository: Repository, settings: Settings, purpose: str) -> DSpaceClient:
    """A client that has an account. It logs in at its first request."""
    if not repository.url:
        raise OcaError(f"{purpose} needs `url` in the [repository] section of imports.toml")
    if not settings.dspace_user:
        raise OcaError(f"{purpose} needs a login; set OCA_DSPACE_USER and OCA_DSPACE_PASSWORD")
    return DSpaceClient(repository.url, settings)


def _may_recur(error: OcaError, is_new: bool) -> bool:
    """Whether the next work is likely to fail too, or to leave another incomplete draft."""
    if isinstance(error, HttpError):
        return error.status is None or error.status >= 429
    return is_new and isinstance(error, IncompleteError)


class _Deposit:
    def __init__(
        self,
        client: DSpaceClient,
        repository: Repository,
        ledger: Ledger,
        pdfs: Path,
        compared: Collection[str],
    ) -> None:
        self._is_cris = bool(client.root().cris_version)
        self._client, self._repository, self._ledger, self._pdfs = client, repository, ledger, pdfs
        self._destinations = Destinations(client, repository)
        self._submitter = Submitter(client, ledger, repository.submit == "publish")
        for_people = repository.people_collection
        destination = self._destinations[for_people] if for_people else None
        self._people = People(client, ledger, self._submitter, destination)
        self._describer = Describer(self._is_cris, self._people, self._submitter)
        self._other_works = set(compared)
        self._left_out: dict[str, set[str]] = defaultdict(set)  # the values, by collection
        self._outcome = Outcome()

    def run(self, publications: Sequence[Publication], limit: int | None) -> Outcome:
        counts, notes, begun, in_a_row = self._outcome.counts, self._outcome.notes, 0, 0
        reasons: Counter[str] = Counter()
        # Every collection is read first, so that a mistake in one shows before any write.
        due = [(each, entry, self._placed(each, entry)) for each, entry in self._due(publications)]
        for publication, entry, placement in due:
            if placement.obstacle:
                counts["failed"] += 1
                reasons[f"not deposited: {placement.obstacle}"] += 1
                continue
            if in_a_row == _FAILURES_IN_A_ROW or begun == limit:
                counts["waiting"] += 1
                continue
            is_new = entry.submission is None
            try:
                result = self._deposit(publication, entry, placement)
                in_a_row = 0
            except (HttpError, InputError, IncompleteError) as error:
                in_a_row = in_a_row + 1 if _may_recur(error, is_new) else 0
                notes.append(f"failed: {short(entry.title)[:80]}: {short(error)}")
                result = "failed"
            log.info(f"{short(entry.title)[:80]}: {_RESULTS[result].replace('drafts', 'a draft')}")
            counts[result] += 1
            begun += result not in ("held", "before")
            reasons.update([f"not submitted: {short(entry.note)}"] if result == "draft" else [])
        notes += [f"{count:,} {reason}" for reason, count in reasons.items()]
        notes += [no_field_for(name, values) for name, values in self._left_out.items() if values]
        notes += self._people.notes
        return self._outcome

    def _due(self, publications: Sequence[Publication]) -> list[tuple[Publication, Entry]]:
        due = []
        entries = self._ledger.entries_of(publications)
        for publication, entry in zip(publications, entries, strict=True):
            keys = keys_of(publication)
            if entry and not set(keys) <= set(entry.keys):
                entry.keys = list(dict.fromkeys([*entry.keys, *keys]))
                self._ledger.save(entry)
            if entry and entry.item:
                self._other_works.add(entry.item)
            if entry and entry.submission is not None:
                if self._has_more_to_do(publication, entry):
                    due.append((publication, entry))
                elif entry.is_verified or entry.stage in ("review", "public"):
                    self._outcome.counts["before"] += 1
                else:
                    self._outcome.counts["held" if publication.held else "waiting"] += 1
                    self._note_unwanted(entry, publication.reason)
            elif publication.status == NEW and publication.collection:
                collection = self._destinations[publication.collection].uuid
                title = text(publication.record.title) or keys[0]
                entry = entry or Entry(title=title, keys=keys, collection=collection)
                entry.collection = collection
                due.append((publication, entry))

        def can_wait(entry: Entry) -> bool:
            return entry.stage == "creating" or (entry.stage == "draft" and entry.is_verified)

        # Those that are half made go first, so that a limit cannot keep them waiting.
        return sorted(due, key=lambda each: can_wait(each[1]))

    def _has_more_to_do(self, publication: Publication, entry: Entry) -> bool:
        # A later run finds our own draft in the repository, and calls the work a duplicate.
        if publication.held:
            is_wanted = publication.held.source_id == entry.item
        else:
            is_wanted = publication.status == NEW or not entry.is_blank
        is_retracted = publication.record.is_retracted and publication.status != NEW
        if entry.is_settled or not is_wanted or publication.status == REJECTED or is_retracted:
            return False
        destination = self._destinations[entry.collection]
        return (
            not entry.is_verified
            or entry.stage != "draft"
            or ("file" in entry.wants and bool(publication.access.pdf))
            or ("optional file" in entry.wants and not destination.forms.requires_file)
            or ("review" in entry.wants and not destination.why_draft)
        )

    def _note_unwanted(self, entry: Entry, why: str) -> None:
        """Nothing is ever deleted from the repository, so the librarian is told instead."""
        if self._client.find(f"{DRAFTS}/{entry.submission}", replies.Submission):
            self._outcome.notes.append(
                f"not completed: the draft {entry.item} of {short(entry.title)[:80]}: {short(why)}"
            )

    def _placed(self, publication: Publication, entry: Entry) -> Placement:
        return place(
            values_of(publication),
            publication.repository_type,
            bool(publication.access.pdf),
            self._destinations[entry.collection],
            self._repository,
            self._is_cris,
            publication.coar_type,
        )

    def _deposit(self, publication: Publication, entry: Entry, placement: Placement) -> str:
        record, destination = publication.record, placement.destination
        if not text(record.title):
            raise InputError(record.key, "no source gives its title")
        if entry.is_blank and self._has_arrived(record):
            if entry.submission is not None:
                self._note_unwanted(entry, "the repository has the work as another item")
            return "held"
        submission = Submission(
            entry,
            destination,
            lambda: self._describer.describe(publication, placement),
            placement.essentials,
            pdf_of(publication, self._pdfs),
            pdf_name(publication),
        )
        was_sent = entry.stage in ("review", "public")
        try:
            self._submitter.complete(submission)
        finally:
            self._other_works.add(entry.item or "")
        if was_sent:
            return "before"
        self._left_out[destination.name].update(placement.unplaced)
        return entry.stage

    def _has_arrived(self, record: Record) -> bool:
        """Somebody may have added the work since the run, or imported the zip."""
        title_field = self._repository.fields_for("title")[0]
        words = (text(record.title) or "").split()[:_WORDS_SEARCHED]
        terms = [f"{title_field}:{solr_phrase(' '.join(words))}"]
        terms += [solr_phrase(record.doi)] if record.doi else []
        query = " OR ".join(terms)
        items = [*other_items(self._client, query), *public_items(self._client, query)]
        unseen = (item for item in items if not {item.id, item.handle} & self._other_works)
        held = works_among(unseen, self._repository).records
        if not held:
            return False
        return any(
            0 in group and group != [0] for group in group_records([record, *held], {}).groups
        )
