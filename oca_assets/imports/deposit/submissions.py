"""One item's way from nothing to review.

Each step first looks at what is there already, so a deposit that was stopped anywhere goes on
without making anything twice. No reply to a write is taken for success: the item is read back.
"""

import mimetypes
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

from oca_assets.core.errors import OcaError
from oca_assets.core.http import HttpError, request_name
from oca_assets.imports.deposit.destinations import Destination
from oca_assets.imports.deposit.forms import Input
from oca_assets.imports.deposit.ledger import Entry, Ledger
from oca_assets.imports.deposit.placement import Essential
from oca_assets.imports.dspace import replies
from oca_assets.imports.dspace.client import NOT_FOR_US, DSpaceClient, Json
from oca_assets.imports.dspace.items import Item, dois_of
from oca_assets.imports.dspace.search import item_from
from oca_assets.imports.sources.values import at

DRAFTS = "submission/workspaceitems"
# A collection's template can fill other fields of a new draft.
_SIGNS_OF_USE = {
    *("dc.title", "dc.contributor.author", "dc.description.abstract"),
    *("person.familyName", "files"),
}


class IncompleteError(OcaError):
    """The server answered every request, but one item is not as it must be."""


@dataclass(frozen=True)
class Description:
    values: Mapping[Input, list[Json]]
    # The authors' names and what runs parallel to them. They are set together or not at all.
    author_fields: tuple[str, ...] = ()
    # The Person items that stand for authors, by place. Their names are left out of `values`.
    people: dict[int, str] = field(default_factory=dict)
    # What takes the place of `values` if the people cannot be linked.
    unlinked: Mapping[Input, list[Json]] = field(default_factory=dict)


@dataclass(frozen=True)
class Submission:
    entry: Entry
    destination: Destination
    describe: Callable[[], Description]
    essentials: Sequence[Essential]
    pdf: Path | None = None
    pdf_name: str = ""

    @property
    def path(self) -> str:
        return f"{DRAFTS}/{self.entry.submission}"


class Submitter:
    def __init__(self, client: DSpaceClient, ledger: Ledger, may_publish: bool) -> None:
        self._client, self._ledger, self._may_publish = client, ledger, may_publish
        self._author_types: dict[str | None, int | None] = {}

    def complete(self, submission: Submission) -> None:
        """Raises unless the item ends as a whole draft, in review or public, or was removed."""
        entry = submission.entry
        draft = self._draft(submission)
        if draft is None:
            return
        # Once an item has been seen whole, what people change in it is meant.
        if not entry.is_verified and entry.stage != "described":
            self._describe(submission, draft)
        if entry.stage == "described":
            self._link_people(submission)
            self._ledger.save(entry, "linked")
        refusal = ""
        if submission.pdf and not self._has_file(submission, draft):
            kind = mimetypes.guess_type(submission.pdf_name)[0] or "application/octet-stream"
            file = (submission.pdf_name, submission.pdf.read_bytes(), kind)
            sent = self._client.write(
                "POST", submission.path, replies.Submission, files={"file": file}
            )
            refusal = _errors(sent)  # DSpace answers 201 even where it could not store the file
        self._submit(submission, self._read_back(submission, refusal))

    def author_relationship(self, entity_type: str | None) -> int | None:
        """The id of the type that ties such items to their authors, if they can have any."""
        if entity_type and entity_type not in self._author_types:
            path, params = "core/relationshiptypes", {"embed": "rightType"}
            types = self._client.entries(
                path, "relationshiptypes", replies.RelationshipType, params
            )
            # Another type of that name is for organisations.
            wanted = (f"isAuthorOf{entity_type}", "Person")
            fitting = (
                each.id for each in types if (each.leftward_type, each.right_entity) == wanted
            )
            self._author_types[entity_type] = next(fitting, None)
        return self._author_types.get(entity_type)

    def _draft(self, submission: Submission) -> replies.Submission | None:
        """None if the item has left the workspace."""
        entry, draft = submission.entry, None
        if entry.submission is not None:
            draft = self._client.find(submission.path, replies.Submission)
            if draft is None and self._note_where_it_went(submission):
                return None
        elif entry.name in self._ledger.entries:
            draft = self._unclaimed_draft(entry.collection)
        if draft is None:
            entry.submission = entry.item = None
            entry.is_verified = False
            self._ledger.save(entry, "creating")
            params = {"owningCollection": entry.collection}
            draft = self._client.write("POST", DRAFTS, replies.Submission, params=params, json={})
        if entry.stage == "creating":
            entry.submission = draft.id
            self._ledger.save(entry, "created")
        if entry.item is None:
            entry.item = self._item(submission).id
            self._ledger.save(entry)
        return draft

    def _unclaimed_draft(self, collection: str) -> replies.Submission | None:
        """The empty draft that was made by a request whose reply never reached the ledger."""
        params = {"uuid": self._client.read("authn/status", replies.Status).account.id}
        path = f"{DRAFTS}/search/findBySubmitter"
        claimed = {entry.submission for entry in self._ledger.entries.values()}
        drafts = self._client.entries(path, "workspaceitems", replies.Submission, params)
        for draft in sorted(drafts, key=lambda draft: -draft.id):
            sections = draft.sections.values()
            is_used = any(at(section, name) for section in sections for name in _SIGNS_OF_USE)
            is_there = draft.sections.get("collection", collection) == collection
            if is_there and not is_used and draft.id not in claimed:
                return draft
        return None

    def _item(self, submission: Submission) -> Item:
        return item_from(self._client.read(f"{submission.path}/item", replies.Item), "workspace")

    def _describe(self, submission: Submission, draft: replies.Submission) -> None:
        """A new draft gets every value. One that people may have worked on gets what it lacks."""
        entry = submission.entry
        item = Item("", {}) if entry.stage == "created" else self._item(submission)
        lacking = {each.field: each for each in submission.essentials if not each.is_in(item)}
        if entry.is_blank and any(e.doi and dois_of(item, e.field) for e in lacking.values()):
            raise IncompleteError(
                f"its draft {entry.item} has been given another DOI; correct that, or delete "
                f"{self._ledger.folder / entry.name}.json to have a new draft made"
            )
        description = submission.describe()
        sets_authors = any(each.name == "authors" for each in lacking.values())
        operations: list[Json] = []
        for box, values in description.values.items():
            essential, present = lacking.get(box.field), item.values(box.field)
            if box.field in description.author_fields:
                operations += [_set(box, values)] if sets_authors and (values or present) else []
            elif not present:
                operations.append(_set(box, values))
            elif essential and essential.doi:  # beside the other identifiers that are there
                operations.append({"op": "add", "path": f"{_path(box)}/-", "value": values[0]})
        licence = submission.destination.forms.licence
        if licence and not at(draft.sections, licence, "granted"):
            operations.append({"op": "add", "path": f"/sections/{licence}/granted", "value": True})
        if operations:
            self._client.write("PATCH", submission.path, replies.Submission, json=operations)
        entry.people = description.people if sets_authors else {}
        entry.note, entry.wants = None, []
        self._ledger.save(entry, "described" if entry.people else "linked")

    def _link_people(self, submission: Submission) -> None:
        entry, client = submission.entry, self._client
        item, shape = f"core/items/{entry.item}", replies.Relationship
        made = client.entries(f"{item}/relationships", "relationships", shape)
        links = {link.right_item.id: link for link in made}
        kind = {"relationshipType": self.author_relationship(submission.destination.entity_type)}
        try:
            # A new link stands last among the authors. Moved in this order, each ends in its place.
            for place, person in sorted(entry.people.items()):
                link = links.get(person) or client.post_uris(
                    "core/relationships", shape, item, f"core/items/{person}", params=kind
                )
                if link.left_place != place:
                    client.write(
                        "PUT", f"core/relationships/{link.id}", shape, json={"leftPlace": place}
                    )
        except HttpError as error:
            if error.status not in (400, *NOT_FOR_US, 422):
                raise
            # No author may be lost. Setting the whole field also undoes the links that were made.
            operations = [_set(*each) for each in submission.describe().unlinked.items()]
            client.write("PATCH", submission.path, replies.Submission, json=operations)
            entry.people = {}

    def _has_file(self, submission: Submission, draft: replies.Submission) -> bool:
        upload, request = submission.destination.forms.upload, request_name("GET", submission.path)
        if upload not in draft.sections:
            raise self._client.bad_reply(request, f"lacks sections.{upload}")
        uploads = self._client.checked(draft.sections[upload], replies.Uploads, request)
        return any(file.size_bytes for file in uploads.files)

    def _read_back(self, submission: Submission, refusal: str) -> replies.Submission:
        """The draft as the server has it now. Raises if it lacks something essential."""
        entry, lacking = submission.entry, []
        if not entry.is_verified:
            item = self._item(submission)
            lacking = [each.name for each in submission.essentials if not each.is_in(item)]
        draft = self._client.read(submission.path, replies.Submission)
        if submission.pdf and not self._has_file(submission, draft):
            lacking.append(f"file ({refusal})" if refusal else "file")
        if lacking:
            self._fail(entry, f"its draft was read back without its {', '.join(lacking)}")
        entry.is_verified = True
        return draft

    def _submit(self, submission: Submission, draft: replies.Submission) -> None:
        entry, why_draft = submission.entry, submission.destination.why_draft
        entry.note, entry.wants = None, []
        if (errors := _errors(draft)) or why_draft:
            if not submission.pdf:
                entry.wants += ["file"]
                entry.wants += (
                    ["optional file"] if submission.destination.forms.requires_file else []
                )
            entry.wants += ["review"] if why_draft else []
            entry.note = "; ".join(filter(None, (errors, why_draft)))
            self._ledger.save(entry, "draft")
            return
        self._ledger.save(entry, "submitting")
        # The reply has no body where the item is public at once, so it proves nothing.
        self._client.post_uris("workflow/workflowitems", object, submission.path)
        if self._client.find(submission.path, replies.Submission):
            self._fail(entry, "it was submitted, but is still a draft")
        try:
            self._note_where_it_went(submission)
        finally:
            if entry.stage == "public" and not self._may_publish:
                raise OcaError(
                    f"{submission.destination.name} has no review step, so the item "
                    f"{entry.item} is public, and nothing more was deposited. Withdraw it if "
                    "need be, and take the collection out of `reviewed_collections`"
                )

    def _note_where_it_went(self, submission: Submission) -> bool:
        """False if it was deleted before it was whole, and so must be made again."""
        entry, path = submission.entry, f"core/items/{submission.entry.item}"
        try:
            item = self._client.find(path, replies.Item) if entry.item else None
        except HttpError as error:
            if error.status != 403 or not entry.is_verified:
                raise
            self._ledger.save(entry, "review")  # it is there, but only its reviewers may see it
            return True
        if item is None and not entry.is_verified and entry.stage not in ("review", "public"):
            return False
        entry.note, entry.wants = None, []
        if item is None or item.withdrawn:
            entry.is_verified = True
            self._ledger.save(entry, "removed")
            return True
        # Whoever submitted it may have shortened the list of authors, so one value is enough.
        found = item_from(item)
        lacking = [e.name for e in submission.essentials if not replace(e, count=1).is_in(found)]
        if entry.is_verified and entry.stage != "submitting":
            lacking = []
        elif not entry.is_verified and submission.pdf and not self._holds_file(path):
            lacking.append("file")
        entry.stage, entry.is_verified = "public" if item.in_archive else "review", not lacking
        if lacking:
            self._fail(entry, f"it is no longer a draft, so add its {', '.join(lacking)} in DSpace")
        self._ledger.save(entry)
        return True

    def _holds_file(self, item: str) -> bool:
        params = {"embed": "bitstreams"}
        bundles = self._client.entries(f"{item}/bundles", "bundles", replies.Bundle, params)
        return any(each.name == "ORIGINAL" and each.files.total for each in bundles)

    def _fail(self, entry: Entry, why: str) -> NoReturn:
        entry.note = why
        self._ledger.save(entry)
        raise IncompleteError(f"{why} (item {entry.item})")


def _path(box: Input) -> str:
    return f"/sections/{box.section}/{box.field}"


def _set(box: Input, values: list[Json]) -> Json:
    """A list sets the whole field, so sending it twice does no harm."""
    return {"op": "add", "path": _path(box), "value": values if box.is_repeatable else values[:1]}


def _errors(draft: replies.Submission) -> str:
    reasons = []
    for error in draft.errors:
        what = str(error.message).removeprefix("error.validation.")
        where = ", ".join(path.rpartition("/")[2] for path in error.paths)
        known = {"filerequired": "a file is required", "required": f"the form requires {where}"}
        reasons.append(known.get(what, f"{what} at {where}"))
    return "; ".join(reasons)
