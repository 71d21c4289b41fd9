"""The institution's staff: a CSV or xlsx file, the repository's Person items, or both."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.imports.enrich.authors import are_told_apart, author_of, identifiers
from oca_assets.imports.enrich.names import NameIndex, words
from oca_assets.imports.sources import values
from oca_assets.schema.import_records import Person, Reject
from oca_assets.sources.sheets import NamedCells, read_sheet, snake_case

_SPELLINGS = {
    "id": "staff_id person_id employee_id staff_number employee_number sciper",
    "family_name": "family surname last_name lastname familyname",
    "given_name": "given given_names first_name first_names firstname givenname forename",
    "name": "full_name",
    "unit": "units department lab laboratory",
    "orcid": "orcid_id",
    "scopus_id": "scopus scopus_author_id scopus_ids",
    "researcher_id": "researcherid wos_id",
    "openalex_id": "openalex",
}
_COLUMNS = {other: name for name, others in _SPELLINGS.items() for other in others.split()}
_ID_FORMS = {
    "scopus_id": ("scopus", r"(?:.*authorId=)?([0-9]{8,12})(?:\.0|&.*)?"),
    "researcher_id": ("researcherid", r"(?:.*/)?([A-Z]{1,3}-[0-9]{4}-[0-9]{4})"),
    "openalex_id": ("openalex", r"(?:.*/)?(A[0-9]+)"),
}
_BLANKS = ("", "-", "n/a", "#n/a", "na", "none", "null")


@dataclass
class StaffList:
    people: list[Person] = field(default_factory=list)
    read: int = 0
    filtered: dict[str, int] = field(default_factory=dict)
    rejects: list[Reject] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def load_staff(file: Path | None, items: Sequence[Person]) -> StaffList:
    """With a file, the repository's `items` only say which of its people are there already."""
    if file is None:
        return StaffList(list(items), len(items))
    staff = _read(file)
    return replace(staff, people=_linked(staff.people, items))


def _column(header: str) -> str:
    return _COLUMNS.get(snake_case(header), snake_case(header))


def _read(file: Path) -> StaffList:
    try:
        sheet = read_sheet(file, ("family_name",), _column)
    except InputError as error:
        try:
            sheet = read_sheet(file, ("name",), _column)
        except InputError:
            raise error from None
    staff, people = StaffList(read=len(sheet.rows)), dict[str, Person]()
    for row in sheet.rows:
        family, given = _name(row.cells)
        if not words(family) or row.has_unnamed_cells:
            reason = "has more cells than the header" if row.has_unnamed_cells else "has no name"
            staff.rejects.append(Reject(file.name, row.number, reason))
            continue
        # A wrong identifier costs only itself. Without the row, a namesake would pass for unique.
        ids = []
        for column in ("orcid", *_ID_FORMS):
            for typed in _values(row.cells[column], r"[;,|\n]"):
                if found := _identifier(column, typed):
                    ids.append(found)
                else:
                    address = sheet.address(row, column)
                    staff.warnings.append(f"{file.name}, {address}: {typed!r} is not valid")
        orcid = next((each[6:] for each in ids if each.startswith("orcid:")), None)
        person = Person(
            row.cells["id"] or orcid or f"row {row.number}",
            family,
            given or None,
            orcid,
            tuple(each for each in ids if each != f"orcid:{orcid}"),
            tuple(_values(row.cells["unit"], r"[;|\n]")),
        )
        if known := people.get(person.person_id):
            names = NameIndex([(author_of(known), known)])
            is_same = author_of(known) == author_of(person) or names.find(author_of(person))
            if not is_same or are_told_apart(known, person):
                cause = f"{person.person_id} is also the id of another person"
                raise InputError(file, f"row {row.number}: {cause}")
            person = _joined(known, person)
            staff.filtered["listed again"] = staff.filtered.get("listed again", 0) + 1
        people[person.person_id] = person
    if not people:
        raise InputError(file, "lists nobody")
    return replace(staff, people=list(people.values()))


def _name(cells: NamedCells) -> tuple[str, str]:
    if cells["family_name"] or cells["given_name"]:
        return cells["family_name"] or cells["name"], cells["given_name"]
    if "," in cells["name"]:
        family, _, given = cells["name"].partition(",")
    else:
        given, _, family = cells["name"].rpartition(" ")
    return family.strip(), given.strip()


def _values(cell: str, separators: str) -> list[str]:
    parts = (part.strip() for part in re.split(separators, cell))
    return [part for part in parts if part.lower() not in _BLANKS]


def _identifier(column: str, typed: str) -> str | None:
    if column == "orcid":
        bare = values.orcid(typed)
        return bare and f"orcid:{bare}"
    scheme, form = _ID_FORMS[column]
    match = re.fullmatch(form, typed, re.IGNORECASE)
    return f"{scheme}:{match[1].upper()}" if match else None


def _joined(person: Person, other: Person) -> Person:
    return replace(
        person,
        orcid=person.orcid or other.orcid,
        ids=tuple(dict.fromkeys(person.ids + other.ids)),
        units=tuple(dict.fromkeys(person.units + other.units)),
        uuid=person.uuid or other.uuid,
        item_lacks_orcid=person.item_lacks_orcid or other.item_lacks_orcid,
    )


def _linked(people: Sequence[Person], items: Sequence[Person]) -> list[Person]:
    """By an identifier, or else by a full name that one person and one item have."""

    def keys(person: Person) -> list[str]:
        name = " ".join(words(person.family)) + ", " + " ".join(words(person.given or ""))
        return [*identifiers(person), f"id:{person.person_id}", f"name:{name}"]

    def by_key(some: Sequence[Person]) -> dict[str, list[Person]]:
        found = defaultdict(list)
        for person in some:
            for key in keys(person):
                found[key].append(person)
        return found

    ours, theirs = by_key(people), by_key(items)

    def linked(person: Person) -> Person:
        for key in keys(person):
            if len(ours[key]) == len(theirs[key]) == 1:
                (item,) = theirs[key]
                if not are_told_apart(person, item):
                    return _joined(person, item)
        return person

    return list(map(linked, people))
