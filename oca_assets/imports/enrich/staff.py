"""The institution's staff: a CSV or xlsx file, the repository's Person items, or both."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import product
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.imports.enrich.authors import are_told_apart, identifiers, names_of_person
from oca_assets.imports.same_name import Fit, fit, words
from oca_assets.imports.sources import values
from oca_assets.schema.import_records import Person, Post, Reject
from oca_assets.sources.sheets import NamedCells, Row, Sheet, read_sheet, snake_case

_SPELLINGS = {
    "id": "staff_id person_id employee_id staff_number employee_number sciper matricula",
    "family_name": "family surname surnames last_name lastname familyname apellidos apellido"
    " primer_apellido sobrenome",
    "second_surname": "segundo_apellido",
    "given_name": "given given_names first_name first_names firstname givenname forename",
    "middle_name": "middle_names",
    "suffix": "name_suffix",
    "name": "full_name nombre nombres nombre_completo nome nome_completo",
    "former_names": "former_name former_surname former_family_name previous_name previous_names"
    " previous_surname maiden_name birth_name",
    "other_names": "other_name alternative_names name_variants alias aliases also_known_as",
    "unit": "units department lab laboratory departamento unidad unidade",
    "start_date": "start from start_year employed_from employment_start date_from hire_date joined",
    "end_date": "end to until end_year employed_to employed_until employment_end date_to left",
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
_STILL_HERE = re.compile(r"(?i)present|current|ongoing|actual|atual|\b(?:9999|2999)\b")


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
    filled = {column for row in sheet.rows for column in row.cells}
    if unread := [sheet.headings[c] for c in sheet.columns if c in filled - _SPELLINGS.keys()]:
        staff.warnings.append(f"{file.name}: not read: {', '.join(unread)}")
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
        units = tuple(_values(row.cells["unit"], r"[;|\n]"))
        years = (_year(sheet, row, column, staff.warnings) for column in ("start_date", "end_date"))
        person = Person(
            row.cells["id"] or orcid or f"row {row.number}",
            family,
            given or None,
            orcid,
            tuple(each for each in ids if each != f"orcid:{orcid}"),
            units,
            other_names=_other_names(row.cells, given),
            posts=(Post(units, *years),),
        )
        if known := people.get(person.person_id):
            pairs = product(names_of_person(person), names_of_person(known))
            is_same = any(max(fit(a, b), fit(b, a)) >= Fit.PARTLY for a, b in pairs)
            if not is_same or are_told_apart(known, person):
                cause = f"{person.person_id} is also the id of another person"
                raise InputError(file, f"row {row.number}: {cause}")
            person = _joined(known, person)
            staff.filtered["listed again"] = staff.filtered.get("listed again", 0) + 1
        people[person.person_id] = person
    if not people:
        raise InputError(file, "lists nobody")
    return replace(staff, people=list(map(_without_undated_posts, people.values())))


def _without_undated_posts(person: Person) -> Person:
    has_dates = any(post.first_year or post.last_year for post in person.posts)
    return person if has_dates else replace(person, posts=())


def _year(sheet: Sheet, row: Row, column: str, warnings: list[str]) -> int | None:
    """Only the year counts, so it does not matter whether the day or the month comes first."""
    typed = row.cells[column]
    if re.fullmatch(r"[1-6][0-9]{4}", typed):  # a spreadsheet's date that has lost its format
        return (date(1899, 12, 30) + timedelta(int(typed))).year
    year = values.year(re.sub(r"^([0-9]{4})[0-9]{4}$", r"\1", typed))
    if not year and typed.lower() not in _BLANKS and not _STILL_HERE.search(typed):
        warnings.append(f"{sheet.path.name}, {sheet.address(row, column)}: {typed!r} has no year")
    return year


def _other_names(cells: NamedCells, given: str) -> tuple[str, ...]:
    """One without a comma may be a former surname, or a whole name."""
    typed = _values(f"{cells['former_names']};{cells['other_names']}", r"[;|]")
    with_given = [
        f"{n}, {given}" for n in typed if "," not in n and words(n)[:1] != words(given)[:1]
    ]
    is_unparted = not cells["family_name"] and "," not in cells["name"] and " " in given
    whole = [name for name in typed if len(words(name)) > 1]
    return values.distinct([*with_given, *whole, cells["name"] if is_unparted else None])


def _name(cells: NamedCells) -> tuple[str, str]:
    if cells["family_name"] or cells["given_name"]:
        family = cells["family_name"] or cells["name"]
        # Beside `apellidos`, `nombre` has the given names.
        others = "" if set(words(family)) <= set(words(cells["name"])) else cells["name"]
        more = _values(f"{cells['second_surname']};{cells['suffix']}", ";")
        given = " ".join([cells["given_name"] or others, *_values(cells["middle_name"], ";")])
        return " ".join([family, *more]).strip(), given.strip()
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
        other_names=values.distinct(
            [
                *person.other_names,
                *other.other_names,
                other.name if other.posts and other.name != person.name else None,
            ]
        ),
        posts=person.posts + other.posts,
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
