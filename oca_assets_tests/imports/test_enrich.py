"""Authors, staff, and what becomes of a work."""

from pathlib import Path

import pytest

from oca_assets.core.errors import InputError
from oca_assets.imports.config import Config
from oca_assets.imports.enrich.publications import publications_of
from oca_assets.imports.enrich.staff import load_staff
from oca_assets.schema.import_records import Affiliation, Author, Person, Record, Work

CONFIG = Config.model_validate(
    {
        "institution": {
            "name": "Université d'Exemple",
            "ror": "https://ror.org/0abcdef12",
            "scopus_ids": 600,
            "name_patterns": ["UEX", "Univ* Example", "*spital Ex"],
            "exclude_patterns": ["Free Univ*", "Otherland"],
        },
        "types": {
            "Article": {"collection": "1/2", "from": ["article", "zenodo:other"]},
            "Chapter": {"collection": "1/3", "from": "Article; Book Chapter"},
            "Book": {"from": "book"},
        },
    }
)
HERE, THERE = (Affiliation("Dept X, UEX, Town"),), (Affiliation("Elsewhere"),)
ORCID, OTHER_ORCID = "0000-0000-0000-001X", "0000-0000-0000-0028"
STAFF = [
    Person("1", "Müller", "Jean-Pierre", ORCID, ("scopus:11",), ("Lab A",)),
    Person("2", "Wang", "Jing"),
    Person("3", "Wang", "Jun"),
    Person("4", "da Silva", "Maria Clara"),
    Person("5", "García", "Antonio"),
    Person("6", "García López", "Ana"),
    Person("u", "Guest", "Gil", ids=("scopus:55",), uuid="u"),
]


def author(name, affiliations=HERE, **more):
    family, comma, given = name.partition(", ")
    parts = (family, given) if comma else ()
    return Author(name, *parts, affiliations=affiliations, **more)


def record(*authors, source="wos", type="Article", **more):
    return Record(source, "1", "A title", type=type, authors=authors, **more)


def publication(*records, **more):
    return publications_of([Work(records[0], records, **more)], STAFF, CONFIG)[0]


@pytest.mark.parametrize(
    ("affiliation", "is_local"),
    [
        (Affiliation("UNIVERSITE D’EXEMPLE, Town"), True),
        (Affiliation("Kantonsspital Ex"), True),
        (Affiliation("Univ. Example"), True),
        (Affiliation("Lab (University Example)"), True),
        (Affiliation("A lab", ("ror:0abcdef12",)), True),
        (Affiliation(None, ("scopus:600",)), True),
        (Affiliation("Tuexen Institute", ("scopus:6000",)), False),
        (Affiliation("Univ Examples"), False),
        (Affiliation("Med Ctr, Free Univ Example, Town"), False),
        (Affiliation("Univ Example, Town, Otherland"), False),
        (Affiliation("Med Ctr, Free Univ Example, Univ Example"), True),
        (Affiliation("Free Univ Example", ("ror:0abcdef12",)), True),
    ],
)
def test_an_affiliation_is_ours_by_id_or_by_whole_words(affiliation, is_local):
    (found,) = publication(record(author("X, Y", (affiliation,)))).authorships
    assert found.is_local == is_local


@pytest.mark.parametrize(
    ("written", "is_local", "person", "by"),
    [
        (author("Wang, Jing", orcid=ORCID), True, "1", "orcid"),
        (author("Married, J", THERE, ids=("scopus:11",)), True, "1", "scopus"),
        (author("Mueller, JP"), True, "1", "name"),
        (author("MULLER, J."), True, "1", "name"),
        (author("Maria C. da Silva"), True, "4", "name"),
        (author("Silva, MC"), True, "4", "name"),
        (author("Garcia-Lopez, A"), True, "6", "name"),
        (author("Garcia, A"), True, None, None),
        (author("Garcia, Ana"), True, "6", "name"),
        (author("Wang, Jun"), True, "3", "name"),
        (author("Wang, J."), True, None, None),
        (author("Wang, Ju"), True, None, None),
        (author("Müller, J.-M."), True, None, None),
        (author("Müller"), True, None, None),
        (author("Müller, Jean-Pierre", orcid=OTHER_ORCID), True, None, None),
        (author("Müller, Jean-Pierre", THERE), False, None, None),
        (author("Müller, Jean-Pierre", ()), False, None, None),
        (author("Guest, G", THERE, ids=("scopus:55",)), False, "u", "scopus"),
    ],
)
def test_staff_are_matched_by_identifier_and_then_by_a_unique_name(written, is_local, person, by):
    found = publication(record(written, author("Other, O", THERE))).authorships[0]
    assert (found.is_local, found.person and found.person.person_id) == (is_local, person)
    assert found.matched_by == by


def test_two_authors_are_never_one_member_of_staff():
    found = publication(record(author("Müller, J"), author("Z, Z", orcid=ORCID))).authorships
    assert [each.matched_by for each in found] == [None, "orcid"]


def test_every_record_adds_what_it_knows_of_an_author():
    first = record(author("Muller, JP", ()), author("Li, X", ()), author("Li, X", ()))
    second = record(
        author("Müller, Jean-Pierre", orcid=ORCID), author("Li, Xin", THERE), author("Li, Xu")
    )
    found = publication(first, second)
    assert found.record.authors == second.authors
    assert [each.is_local for each in found.authorships] == [True, False, True]


@pytest.mark.parametrize(
    ("records", "more", "status", "collection"),
    [
        ([record(author("X, Y"), type="Article; Early Access")], {}, "new", "1/2"),
        ([record(author("X, Y"), type="Article; Book Chapter")], {}, "new", "1/3"),
        ([record(author("X, Y"), source="zenodo", type="other")], {}, "new", "1/2"),
        ([record(author("X, Y"), type="Article; Published Erratum")], {}, "no collection", None),
        ([record(author("X, Y"), type="other")], {}, "no collection", None),
        ([record(author("X, Y"), type="Book")], {}, "no collection", None),
        ([record(author("X, Y"), type="Editorial"), record()], {}, "no collection", None),
        ([record(author("X, Y"), type=None), record()], {}, "new", "1/2"),
        ([record(author("X, Y", THERE))], {}, "no local author", "1/2"),
        ([record(author("X, Y", ()))], {}, "no local author", "1/2"),
        ([record(author("Wang, Jun", ()))], {}, "doubtful", "1/2"),
        ([record(author("Wang, Jun", ()), author("X, Y", THERE))], {}, "doubtful", "1/2"),
        ([record(author("X, Y", ()), orcids=(ORCID,))], {}, "doubtful", "1/2"),
        ([record(author("X, Y"), is_retracted=True)], {}, "retracted", "1/2"),
        ([record(author("Wang, Jun", ()), affiliations=THERE)], {}, "no local author", "1/2"),
        ([record(author("X, Y", ()), affiliations=HERE)], {}, "new", "1/2"),
        ([record(author("X, Y"))], {"doubt": "may be another"}, "doubtful", "1/2"),
        ([record(author("X, Y"))], {"held": record(source="repository")}, "duplicate", "1/2"),
    ],
)
def test_each_work_has_a_status_and_a_reason(records, more, status, collection):
    found = publication(*records, **more)
    assert (found.status, found.collection) == (status, collection)
    assert found.reason


def test_a_staff_file_is_read_as_people_keep_it():
    Path("staff.csv").write_text(
        "Staff number;Last name;First name;Department;ORCID iD;Scopus ID\n"
        f"007;Müller;Jean;Lab A;https://orcid.org/{ORCID};n/a\n"
        "007;Müller;Jean;Lab B;;57000000001\n"
        "8;Wang;Jing;Lab A;none yet;5.7E+10\n"
        "9;;;Lab C;;\n",
        "cp1252",
    )
    items = [Person("a", "Married", "J", ORCID, uuid="a"), Person("b", "Wang", "Jing", uuid="b")]
    staff = load_staff(Path("staff.csv"), items)
    assert staff.people == [
        Person("007", "Müller", "Jean", ORCID, ("scopus:57000000001",), ("Lab A", "Lab B"), "a"),
        Person("8", "Wang", "Jing", units=("Lab A",), uuid="b"),
    ]
    assert (staff.read, staff.filtered) == (4, {"listed again": 1})
    assert [reject.position for reject in staff.rejects] == [5]
    assert "row 4, column E (orcid): 'none yet'" in staff.warnings[0]
    assert "'5.7E+10'" in staff.warnings[1]
    assert load_staff(None, items).people == items


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name\n1,Jing Wang\n1,Gil Guest\n", "row 3: 1 is also the id of another person"),
        ("id,name\n1,Jing Wang\n1,Jun Wang\n", "row 3: 1 is also the id of another person"),
        ("who,unit\nx,y\n", "no header row with a column named family_name"),
        ("name,unit\n", "lists nobody"),
    ],
)
def test_a_staff_file_that_cannot_be_trusted_is_refused(text, cause):
    Path("staff.csv").write_text(text)
    with pytest.raises(InputError, match=f"staff.csv: {cause}"):
        load_staff(Path("staff.csv"), [])


def matched(staff, *authors, **more):
    """The person, units and candidates of the first author, and the work's status."""
    Path("staff.csv").write_text(staff)
    one = record(*authors, **more)
    people = load_staff(Path("staff.csv"), []).people
    (found,) = publications_of([Work(one, (one,))], people, CONFIG)
    first = found.authorships[0]
    person = first.person and first.is_local and (first.person.person_id, *first.person.units)
    return person or None, [each.person_id for each in first.candidates], found.status


MOVED = f"""id,surname,first name,maiden name,unit,start date,end date,orcid
1,Casada,Ana,Soltera,Lab A,01/09/2010,2015-08-31,{ORCID}
1,Casada,Ana,,Lab B,42370,31.12.2020,
2,Casada,Alba,,Lab C,1 March 2024,present,
"""


@pytest.mark.parametrize(
    ("written", "year", "expected"),
    [
        (author("Soltera, A."), 2012, (("1", "Lab A"), [], "new")),
        (author("Casada, A."), 2018, (("1", "Lab B"), [], "new")),
        (author("Casada, A."), 2022, (("1", "Lab B"), [], "new")),  # it was in press
        (author("Casada, A."), 2025, (("2", "Lab C"), [], "new")),
        (author("Casada, A."), None, (None, ["1", "2"], "new")),
        (author("Casada, Ana"), 2005, (None, ["1"], "new")),
        (author("Casada, Ana", ()), 2018, (None, ["1"], "doubtful")),
        (author("Casada, Ana", ()), 2005, (None, [], "no local author")),
        (author("Casada, Ana", THERE, orcid=ORCID), 2018, (("1", "Lab B"), [], "new")),
        (author("Casada, Ana", THERE, orcid=ORCID), 2022, (None, [], "no local author")),
    ],
)
def test_former_names_and_dates_of_employment(written, year, expected):
    assert matched(MOVED, written, year=year) == expected


@pytest.mark.parametrize(
    ("name", "addresses", "person"),
    [
        ("Casada, A.", HERE, True),
        ("Casada, Ana", HERE + THERE, True),
        ("Casada, A.", HERE + THERE, False),
    ],
)
def test_initials_do_not_do_where_the_address_may_be_anothers(name, addresses, person):
    found = matched(MOVED, author(name, ()), affiliations=addresses, year=2018)
    assert found == ((("1", "Lab B"), [], "new") if person else (None, ["1"], "new"))


def test_an_orcid_that_fits_no_printed_name_finds_its_author_by_a_former_one():
    found = matched(MOVED, author("Soltera, A.", THERE), orcids=(ORCID,), year=2018)
    assert found == (("1", "Lab B"), [], "new")


@pytest.mark.parametrize(
    "staff",
    [
        "id,apellidos,nombre\n1,Ensayo Supuesto,Lucía\n",
        "id,primer apellido,segundo apellido,nombre\n1,Ensayo,Supuesto,Lucía\n",
        "id,nome\n1,Lucía Ensayo Supuesto\n",
        "id,name\n1,ENSAYO SUPUESTO LUCIA\n",
    ],
)
def test_staff_files_part_two_surnames_in_several_ways(staff):
    assert matched(staff, author("Ensayo, Lucia"))[0] == ("1",)
    assert matched(staff, author("Ensayo Otro, Lucia"))[0] is None


def test_a_staff_column_that_is_not_read_is_named():
    Path("staff.csv").write_text("name,Room,Blank,end\nJing Wang,12,,31/12/19\n")
    unread, undated = load_staff(Path("staff.csv"), []).warnings
    assert unread == "staff.csv: not read: Room"
    assert "column D (end_date): '31/12/19' has no year" in undated
