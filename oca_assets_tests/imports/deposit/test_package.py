import csv
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from openpyxl import load_workbook

from oca_assets.imports.deposit.package import write_package
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.review.workbook import Extras
from oca_assets.schema.import_records import Author, Authorship, Person, Record
from oca_assets_tests.support.dspace_stand_in import ORCID, PDF, publication


def package(*publications, **repository):
    paths = write_package(
        publications,
        Repository(**repository),
        Path(),
        Path("ledger"),
        Path("out"),
        ("2025-01", 1),
        Extras(),
    )
    assert paths == sorted(Path("out").glob("[!.]*"))
    return [path.name for path in paths]


def sheet():
    header, *rows = load_workbook("out/review.xlsx").active.iter_rows()
    assert not any(cell.data_type == "f" for row in rows for cell in row)
    return [{h.value: cell.value for h, cell in zip(header, row, strict=True)} for row in rows]


def rows(name):
    return list(csv.reader(Path("out", name).read_text().splitlines()))


def uuid(number):
    return f"00000000-0000-4000-8000-{number:012}"


def held(number, doi=None, people=(), **item):
    usual = {"source": "repository", "source_id": uuid(number), "state": "archived"}
    return publication(
        number,
        people=people,
        status="duplicate",
        record={"doi": doi} if doi else {},
        held=Record(**usual | item),
    )


def test_the_zip_has_the_new_works_and_the_sheet_has_all():
    title = "=1+1 </dcvalue> & ../../é\x0b\ud800 ]]>"
    new = publication(
        people=[Person("1", "Local", "Lea", ORCID, units=("Geology",))],
        record={"title": title, "source_id": "../x", "abstract": "a" * 40_000}
        | {"funders": ("A Fund [1]",), "other_titles": ("Outro título",)},
    )
    others = [
        publication(number, status=status, reason=f"why {number}")
        for number, status in enumerate(("duplicate", "no local author", "no collection"), 2)
    ]
    assert package(*others, new) == ["new-items.zip", "review.xlsx"]

    untyped, first, *rest = sheet()
    assert untyped["to do"] == "choose the type"
    shown = "=1+1 </dcvalue> & ../../é ]]>"
    assert (first["title"], first["year"], first["units"]) == (shown, 2025, "Geology")
    assert [(row["status"], row["reason"]) for row in rest] == [
        ("no local author", "why 3"),
        ("duplicate", "why 2"),
    ]
    with ZipFile("out/new-items.zip") as archive:
        folder = f"{first['folder in zip']}/"
        files = {name.removeprefix(folder): archive.read(name) for name in archive.namelist()}

    def values(name):
        root = ElementTree.fromstring(files.pop(name))
        return [
            (f"{root.get('schema')}.{e.get('element')}.{e.get('qualifier')}", e.text) for e in root
        ]

    assert sorted(values("dublin_core.xml")) == [
        *[("dc.contributor.author", name) for name in ("First, A.", "Last, Z.", "Local, L.")],
        ("dc.contributor.other", "Geology"),
        ("dc.date.issued", "2025"),
        ("dc.description.abstract", "a" * 40_000),
        ("dc.description.sponsorship", "A Fund [1]"),
        ("dc.identifier.doi", "10.1234/work.1"),
        ("dc.rights.none", "cc-by"),
        ("dc.title.alternative", "Outro título"),
        ("dc.title.none", shown),
        ("dc.type.none", "Article"),
    ]
    assert files == {
        "collections": b"123456789/1\n",
        "contents": b"1-1-dcvalue-e.pdf\tbundle:ORIGINAL\n",
        "1-1-dcvalue-e.pdf": PDF,
    }


def test_what_was_deposited_leaves_the_zip_of_that_server_only(dspace, send):
    assert "new-items.zip" in package(publication(), url=dspace.url)
    send(publication())
    assert package(publication(), url=dspace.url) == ["review.xlsx"]
    (row,) = sheet()
    page = dspace.url.replace("/server/api", f"/items/{dspace.deposited[0].uuid}")
    assert (row["deposit"], row["repository item"]) == ("sent to review", page)
    assert "new-items.zip" in package(publication(), url="https://other.example.org")


def test_additions_can_neither_blank_nor_replace_a_value():
    staff = [Person("1", "Local", "Lea", ORCID)]
    profile = Person("2", "Known", "Kim", uuid=uuid(90), item_lacks_orcid=True)
    disputed = replace(profile, uuid=uuid(91))
    signed = [(profile, ORCID), (disputed, ORCID), (disputed, "0000-0001-5109-3700")]
    authorships = tuple(Authorship(Author("K", orcid=o), True, person) for person, o in signed)
    package(
        held(1),
        held(2, "10.1002/(sici)1<1::aid>3.0.co;2-#"),
        held(3, people=staff, filled=("dc.identifier.doi",)),
        replace(
            held(4, people=staff),
            held=replace(held(4).held, doi="10.1/other", filled=("person.identifier.orcid",)),
        ),
        held(5, state="workflow"),
        held(6, source_id="1721.1/6"),
        publication(7, authorships=authorships),
        fields={"orcids": "person.identifier.orcid"},
    )
    assert rows("add-dois.csv") == [
        ["id", "dc.identifier.doi"],
        [uuid(1), "10.1234/work.1"],
        [uuid(2), "https://doi.org/10.1002/(sici)1%3C1%3A%3Aaid%3E3.0.co%3B2-%23"],
    ]
    assert rows("add-orcids.csv") == [["id", "person.identifier.orcid"], [uuid(3), ORCID]]
    assert rows("add-orcids-to-people.csv")[1:] == [[uuid(90), ORCID]]
    lacks = {row["repository item"]: row["it lacks"] for row in sheet()}
    assert lacks["1721.1/6"] == "10.1234/work.6"
    # Unless a field is named, since DSpace-CRIS would take the item for that person.
    assert "add-orcids.csv" not in package(held(3, people=staff))


def test_long_lists_of_additions_are_split_and_old_ones_removed(monkeypatch):
    monkeypatch.setattr("oca_assets.imports.deposit.additions.ROWS_IN_A_FILE", 2)
    package(*map(held, range(3)))
    assert (len(rows("add-dois.csv")), len(rows("add-dois-2.csv"))) == (3, 2)
    assert package() == ["review.xlsx"]
