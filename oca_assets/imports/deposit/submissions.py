"""One item's way from nothing to review. Each step first looks at what is there already, so a
deposit that was stopped anywhere goes on without making anything twice."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from oca_assets.core.errors import OcaError
from oca_assets.core.http import HttpError
from oca_assets.imports.deposit.destinations import Destination, Input
from oca_assets.imports.deposit.ledger import Entry, Ledger
from oca_assets.sources.dspace.client import NOT_FOR_US, DSpaceClient, Json, last_segment
from oca_assets.sources.imports.values import at, listed

_DRAFTS = "submission/workspaceitems"
# A collection's template can fill other fields of a new draft.
_SIGNS_OF_USE = {
    *("dc.title", "dc.contributor.author", "dc.description.abstract"),
    *("person.familyName", "files"),
}


@dataclass(frozen=True)
class Description:
    values: Mapping[Input, list[Json]]
    # The Person items that stand for authors, by place. Their names are left out of `values`.
    people: dict[int, str] = field(default_factory=dict)
    # What takes the place of `values` if the people cannot be linked.
    unlinked: Mapping[Input, list[Json]] = field(default_factory=dict)


@dataclass(frozen=True)
class Submission:
    entry: Entry
    destination: Destination
    describe: Callable[[], Description]
    pdf: Path | None = None
    pdf_name: str = ""


class Submitter:
    def __init__(self, client: DSpaceClient, ledger: Ledger, may_publish: bool) -> None:
        self._client, self._ledger, self._may_publish = client, ledger, may_publish
        self._author_types: dict[str | None, int | None] = {}

    def complete(self, submission: Submission) -> None:
        entry = submission.entry
        draft = self._draft(entry)
        if draft is None:
            return
        path = f"{_DRAFTS}/{entry.submission}"
        if entry.stage == "created":
            description = submission.describe()
            operations = _operations(description.values)
            if licence := submission.destination.sections.get("license"):
                granted = f"/sections/{licence}/granted"
                operations.append({"op": "add", "path": granted, "value": True})
            draft = self._client.write("PATCH", path, json=operations)
            entry.people = description.people
            self._ledger.save(entry, "described" if entry.people else "linked")
        if entry.stage == "described":
            self._link_people(submission)
            self._ledger.save(entry, "linked")
            draft = self._client.read(path)
        upload = submission.destination.sections.get("upload")
        if submission.pdf and upload and not at(draft, "sections", upload, "files"):
            file = (submission.pdf_name, submission.pdf.read_bytes(), "application/pdf")
            draft = self._client.write("POST", path, files={"file": file})
            if not at(draft, "sections", upload, "files"):
                raise HttpError(f"the file was not accepted ({_errors(draft)})", 422)
        self._submit(submission, draft)

    def author_relationship(self, entity_type: str | None) -> int | None:
        """The id of the type that ties such items to their authors, if they can have any."""
        if entity_type and entity_type not in self._author_types:
            params = {"embed": "leftType,rightType"}
            types = self._client.entries("core/relationshiptypes", "relationshiptypes", params)
            fitting = (
                each["id"]
                for each in types
                if each.get("leftwardType") == f"isAuthorOf{entity_type}"
                # Another type of that name is for organisations.
                and at(each, "_embedded", "rightType", "label") in ("Person", None)
            )
            self._author_types[entity_type] = next(fitting, None)
        return self._author_types.get(entity_type)

    def _draft(self, entry: Entry) -> Json | None:
        """None if the item has left the workspace."""
        draft = None
        if entry.submission is not None:
            draft = self._client.find(f"{_DRAFTS}/{entry.submission}")
            if draft is None and self._note_where_it_went(entry):
                return None
        elif entry.name in self._ledger.entries:
            draft = self._unclaimed_draft(entry.collection)
        if draft is None:
            entry.submission = entry.item = None
            self._ledger.save(entry, "creating")
            params = {"owningCollection": entry.collection}
            draft = self._client.write("POST", _DRAFTS, params=params, json={})
        if entry.stage == "creating":
            entry.submission = int(draft["id"])
            self._ledger.save(entry, "created")
        if entry.item is None:
            item = at(draft, "_embedded", "item")
            entry.item = (item or self._client.read(f"{_DRAFTS}/{entry.submission}/item"))["uuid"]
            self._ledger.save(entry)
        return draft

    def _unclaimed_draft(self, collection: str) -> Json | None:
        """The empty draft that was made by a request whose reply never reached the ledger."""
        account = last_segment(at(self._client.read("authn/status"), "_links", "eperson"))
        path = f"{_DRAFTS}/search/findBySubmitter"
        claimed = {entry.submission for entry in self._ledger.entries.values()}
        drafts = self._client.entries(path, "workspaceitems", {"uuid": account})
        for draft in sorted(drafts, key=lambda draft: -draft["id"]):
            sections = [each for each in draft["sections"].values() if isinstance(each, dict)]
            is_used = any(section.get(name) for section in sections for name in _SIGNS_OF_USE)
            is_there = draft["sections"].get("collection", collection) == collection
            if is_there and not is_used and draft["id"] not in claimed:
                return draft
        return None

    def _note_where_it_went(self, entry: Entry) -> bool:
        """False if it was deleted half made, and so must be made again."""
        try:
            item = self._client.find(f"core/items/{entry.item}") if entry.item else None
        except HttpError as error:
            if error.status != 403:
                raise
            item = {}  # it is there, but only its reviewers may see it
        if item is None and entry.stage not in ("submitting", "draft"):
            return False
        entry.note, entry.wants = None, []
        if item is None or item.get("withdrawn"):
            self._ledger.save(entry, "removed")
        else:
            self._ledger.save(entry, "public" if item.get("inArchive") else "review")
        return True

    def _link_people(self, submission: Submission) -> None:
        entry, client = submission.entry, self._client
        item = f"core/items/{entry.item}"
        links = {
            last_segment(at(link, "_links", "rightItem")): link
            for link in client.entries(f"{item}/relationships", "relationships")
        }
        kind = {"relationshipType": self.author_relationship(submission.destination.entity_type)}
        try:
            # A new link stands last among the authors. Moved in this order, each ends in its place.
            for place, person in sorted(entry.people.items()):
                link = links.get(person) or client.post_uris(
                    "core/relationships", item, f"core/items/{person}", params=kind
                )
                if not link:
                    raise HttpError(f"{client.name}: the reply to a new relationship is empty")
                if link.get("leftPlace", place) != place:
                    path = f"core/relationships/{int(link['id'])}"
                    client.write("PUT", path, json={"leftPlace": place})
        except HttpError as error:
            if error.status not in (400, *NOT_FOR_US, 422):
                raise
            # No author may be lost. Setting the whole field also undoes the links that were made.
            operations = _operations(submission.describe().unlinked)
            client.write("PATCH", f"{_DRAFTS}/{entry.submission}", json=operations)
            entry.people = {}

    def _submit(self, submission: Submission, draft: Json) -> None:
        entry, why_draft = submission.entry, submission.destination.why_draft
        errors = _errors(draft)
        entry.note, entry.wants = None, []
        if not errors and not why_draft:
            self._ledger.save(entry, "submitting")
            try:
                sent = self._client.post_uris(
                    "workflow/workflowitems", f"{_DRAFTS}/{entry.submission}"
                )
            except HttpError as error:
                if error.status != 422:
                    raise
                errors = _errors(self._client.read(f"{_DRAFTS}/{entry.submission}"))
                if not errors:
                    raise
            else:
                if sent:
                    self._ledger.save(entry, "review")
                else:  # which is how DSpace says that it is public
                    self._note_where_it_went(entry)
                if entry.stage == "public" and not self._may_publish:
                    raise OcaError(
                        f"{submission.destination.name} has no review step, so the item "
                        f"{entry.item} is public, and nothing more was deposited. Withdraw it if "
                        "need be, and take the collection out of `reviewed_collections`"
                    )
                return
        entry.wants += [] if submission.pdf else ["file"]
        entry.wants += ["review"] if why_draft else []
        entry.note = "; ".join(filter(None, (errors, why_draft)))
        self._ledger.save(entry, "draft")


def _operations(values: Mapping[Input, list[Json]]) -> list[Json]:
    # A list sets the whole field, so sending it twice does no harm.
    return [
        {
            "op": "add",
            "path": f"/sections/{each.section}/{each.field}",
            "value": written if each.is_repeatable else written[:1],
        }
        for each, written in values.items()
        if written
    ]


def _errors(draft: Json) -> str:
    reasons = []
    for error in listed(draft.get("errors")):
        what = str(error.get("message")).removeprefix("error.validation.")
        where = ", ".join(path.rpartition("/")[2] for path in listed(error.get("paths")))
        known = {"filerequired": "a file is required", "required": f"the form requires {where}"}
        reasons.append(known.get(what, f"{what} at {where}"))
    return "; ".join(reasons)
