"""From the edits in the workbook to decisions that last. All are checked before any is kept."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from oca_assets.core.atomic import sha256
from oca_assets.core.text import short, suggestion
from oca_assets.imports import months, statuses
from oca_assets.imports.config import Config, collection_of
from oca_assets.imports.deposit.ledger import ledger_of
from oca_assets.imports.deposit.offers import load_offers
from oca_assets.imports.deposit.package import edited_sheet
from oca_assets.imports.identity import names_of
from oca_assets.imports.matching.review import IS_SAME
from oca_assets.imports.review import decisions as d
from oca_assets.imports.review.edits import Edit, read_edits
from oca_assets.imports.review.sheets import AUTHORS, PAIRS, WORKS
from oca_assets.imports.workspace import Workspace
from oca_assets.schema.import_records import Person
from oca_assets.schema.imports import STAFF

_ON_WORKS = {"yes": d.ACCEPT, "no": d.REJECT, "accepted": d.ACCEPT, "rejected": d.REJECT}
_ON_AUTHORS = {"yes": d.CONFIRM, "no": d.REFUSE, d.ACCEPT: d.CONFIRM, d.REJECT: d.REFUSE}
_ON_PAIRS = {typed: "same" if is_same else "different" for typed, is_same in IS_SAME.items()}


def follow_workbook(space: Workspace) -> list[str]:
    """Keeps the decisions in a workbook that has been saved. Returns its other edits."""
    if not (path := edited_sheet(space.review)):
        return []
    decisions = d.load_decisions(space.decisions)
    if decisions.followed != (checksum := sha256(path)):
        edits, staff = read_edits(path), space.objects(STAFF, Person)
        works, authors, pairs = (edits.by_sheet[each.name] for each in (WORKS, AUTHORS, PAIRS))
        changes = [change for edit in works for change in _on_work(edit, space.config)]
        changes += [_on_author(edit, staff) for edit in authors]
        answers = [*map(_on_pair, pairs), *(a for edit in works for a in _not_that_item(edit))]
        if answers:
            space.pairs.answer(answers)
        if again := {
            name
            for each in changes
            if (each.what, each.value) == ("decision", d.AGAIN)
            for name in each.names
        }:
            (offers := load_offers(space.ledger)).forget(again)
            offers.save(space.ledger)
            ledger_of(space.ledger, space.config.repository.url).forget(again)
        decisions.changes += [
            each for each in changes if (each.what, each.value) != ("decision", d.AGAIN)
        ]
        decisions.followed, decisions.not_followed = checksum, edits.not_followed
        decisions.save(space.decisions)
    return [f"{path.name}: {each}" for each in decisions.not_followed]


def unread_copies(folder: Path) -> list[str]:
    """A spreadsheet saves under another name if it is told to, or if the file is locked."""
    copies = (
        p
        for p in sorted(folder.glob("*review*.*"))
        if p.suffix in (".xlsx", ".ods", ".xls", ".csv")
    )
    return [
        f"{path.name} is not read; save your decisions as review.xlsx"
        for path in copies
        if path.name != "review.xlsx" and not path.name.startswith(("review-edited-", "~$", "."))
    ]


def _word(edit: Edit, words: Sequence[str], others: dict[str, str]) -> str:
    typed = edit.now["decision"].lower().rstrip(".")
    if (word := others.get(typed, typed)) and word not in words:
        raise edit.error("decision", f"{short(typed)!r} is no decision; write {' or '.join(words)}")
    return word


def _change(edit: Edit, what: str, value: str) -> d.Change:
    row = edit.before
    names = names_of(row["records"].split("; "), row["doi"])
    return d.Change(
        day=months.today(),
        work=row["title"],
        names=names,
        status=row["status"],
        what=what,
        value=value,
    )


def _on_work(edit: Edit, config: Config) -> Iterator[d.Change]:
    for column in edit.changed:
        value = edit.now[column]
        if column == "decision":
            value = _word(edit, (d.ACCEPT, d.REJECT, d.AGAIN), _ON_WORKS)
            has_gone = edit.before["status"] in (statuses.HANDED_OVER, statuses.REFUSED)
            if value in (d.ACCEPT, d.AGAIN) and has_gone != (value == d.AGAIN):
                advice = "it has gone to the repository once; write again to offer it anew"
                raise edit.error(
                    column,
                    advice if has_gone else "again is for a work that was handed over or refused",
                )
        elif column == "type" and value:
            named = (name for name in config.types if name.casefold() == value.casefold())
            if not (name := next(named, None) or config.type_for("", value)):
                cause = f"{short(value)!r} is not under [types]; {suggestion(value, config.types)}"
                raise edit.error(column, cause)
            value = name
        elif column == "collection":
            try:
                value = collection_of(value) or ""
            except ValueError as error:
                raise edit.error(column, str(error)) from None
        yield _change(edit, column, value)


def _not_that_item(edit: Edit) -> Iterator[dict[str, str]]:
    """To accept a duplicate is to say that the item is another work."""
    is_decided = "decision" in edit.changed and edit.before["status"] == statuses.DUPLICATE
    if is_decided and _word(edit, (d.ACCEPT, d.REJECT, d.AGAIN), _ON_WORKS) == d.ACCEPT:
        row = edit.before
        answer = {"other_key": row["item's record"], "decision": "different", "title": row["title"]}
        yield from (answer | {"key": key} for key in row["records"].split("; "))


def _on_author(edit: Edit, staff: Sequence[Person]) -> d.Change:
    typed = edit.now["staff id"]
    word = _word(edit, (d.CONFIRM, d.REFUSE), _ON_AUTHORS)
    if "decision" not in edit.changed:  # the id alone says it
        word = d.CONFIRM if typed else d.REFUSE
    change = _change(edit, d.AUTHOR, word)
    change.author, change.position = edit.before["author"], int(edit.before["position"])
    if word != d.CONFIRM:
        return change
    if not typed and " or " in edit.before["is or may be"]:
        raise edit.error("staff id", "several of the staff fit; type the id of the one who it is")
    # A spreadsheet drops the zeros in front of a number.
    people = [p for p in staff if p.person_id == typed] or [
        p for p in staff if typed and p.person_id.lstrip("0") == typed
    ]
    if typed and len(people) != 1:
        raise edit.error("staff id", f"nobody in the staff has the id {short(typed)!r}")
    if people:
        change.person_id, change.person = people[0].person_id, people[0].name
    return change


def _on_pair(edit: Edit) -> dict[str, str]:
    for column in PAIRS.key:
        if ":" not in edit.now[column]:
            raise edit.error(column, "a record's key, such as wos:000123, is needed here")
    # With what was asked, since the question may be gone from its file by now.
    shown = {
        name: text
        for name, text in edit.now.items()
        if name in PAIRS.widths and name != "repository item"
    }
    return shown | {
        "decision": _word(edit, ("same", "different"), _ON_PAIRS),
        "note": edit.now["note"],
    }
