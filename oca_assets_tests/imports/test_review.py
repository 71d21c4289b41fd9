"""A librarian's months, from export files: her decisions, her zips and her director's table."""

import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

import oca_assets
from oca_assets_tests.support.commands import oca

pytestmark = pytest.mark.slow

REVIEW = Path("oca-data/imports/review")
BOOK = REVIEW / "review.xlsx"
ORCID = "0000-0000-0000-001X"
HERE = "AD  - Example University, Testville"
CONFIG = """
[institution]
name = "Example University"
[sources]
files = "exports"
[staff]
file = "staff.csv"
[repository]
csv = "repository.csv"
fields = { orcids = "dc.identifier.orcid" }
[types.Article]
collection = "123456789/2"
from = "JOUR"
[types.Chapter]
collection = "123456789/3"
from = "CHAP"
"""
STAFF = f"id,name,unit,orcid\n1,Ana Testwood,Music,{ORCID}\n2,Jun Wang,Physics,\n3,Jing Wang,Law,\n"
ITEMS = (
    "id,dc.title,dc.contributor.author,dc.date.issued,dc.identifier.uri\n"
    '9,Quince in the cellars of an abbey,"Testwood, A.",2025,https://hdl.handle.net/1/9\n'
)
SNAILS, DUNES, ECHOES = "Growth of river snails", "Salt in dune grasses", "Echoes in old cisterns"
QUINCE, SWIFTS = "Quince in the cellars of an abbey", "Counting swifts over an aqueduct"


def work(title, author="Testwood, Ana", *lines, year=2025, kind="JOUR"):
    own = [f"TY  - {kind}", f"TI  - {title}", f"AU  - {author}", f"PY  - {year}", "JO  - Letters"]
    return "\n".join([*own, *lines, "ER  - ", ""])


@pytest.fixture(autouse=True)
def _library():
    Path("exports").mkdir()
    for name, text in {"imports.toml": CONFIG, "staff.csv": STAFF, "repository.csv": ITEMS}.items():
        Path(name).write_text(text)


def run(month=None, **exports):
    for name, works in exports.items():
        Path(f"exports/{name}.ris").write_text("".join(works))
    done = oca_assets.run_imports(month, month)
    return dict(done.sql("SELECT title, status FROM publications").fetchall())


def decide(path, name, about, /, **cells):
    book = load_workbook(path)
    header, *rows = book[name].iter_rows()
    columns = [cell.value for cell in header]
    (row,) = (row for row in rows if row[columns.index("title")].value == about)
    for column, typed in cells.items():
        row[columns.index(column.replace("_", " "))].value = typed
    book.save(path)


def sheet(name):
    header, *rows = load_workbook(BOOK)[name].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def zipped(path=REVIEW / "new-items.zip"):
    """Each item's collection and metadata, by its title."""
    if not path.exists():
        return {}
    with ZipFile(path) as archive:
        folders = {name.partition("/")[0] for name in archive.namelist()}
        items = [
            (archive.read(f"{each}/collections") + archive.read(f"{each}/dublin_core.xml")).decode()
            for each in folders
        ]
    return {re.search('"title" qualifier="none">(.*)<', item)[1]: item for item in items}


def test_decisions_last_through_new_records_and_a_lost_workbook():
    first = [
        work(SNAILS, "Testwood, A."),
        work(DUNES, "Testwood, A."),
        work(ECHOES, "Wang, J.", HERE),
        work(SWIFTS, "Nobody, N.", kind="GEN"),
        work(QUINCE, year=2022),
        work("A paper of long ago", "Testwood, Ana", HERE, year=1995),
    ]
    found = run("2026-01", first=first)
    assert [found[each] for each in (SNAILS, ECHOES, SWIFTS, "A paper of long ago")] == [
        *("doubtful", "new", "no local author", "too old")
    ]
    assert list(zipped()) == [ECHOES]
    assert [row["to do"] for row in sheet("review")][:4] == ["confirm the author"] * 3 + [
        "name the author"
    ]
    assert ORCID not in str([sheet(name) for name in ("review", "authors", "pairs")])
    assert sheet("pairs")[0]["repository item"] == "https://hdl.handle.net/1/9"
    stale = shutil.copy(BOOK, "open-in-a-spreadsheet.xlsx")

    decide(BOOK, "authors", SNAILS, decision="Confirm ")
    decide(BOOK, "authors", DUNES, decision="refuse")
    decide(BOOK, "authors", ECHOES, staff_id=3)
    decide(BOOK, "review", SWIFTS, decision="accept", type="chapter", title="+Swifts", note="asked")
    decide(BOOK, "review", ECHOES, collection="https://x.example/handle/123456789/7")
    decide(BOOK, "pairs", QUINCE, decision="same")
    expected = {SNAILS: "new", DUNES: "no local author", ECHOES: "new", "+Swifts": "new"}
    expected |= {QUINCE: "duplicate", "A paper of long ago": "too old"}
    assert run() == expected
    items = zipped()
    assert ORCID in items[SNAILS]
    assert ">Music<" in items[SNAILS]
    assert re.match(r"(?s)123456789/7.*>Law<", items[ECHOES])
    assert re.match(r"(?s)123456789/3.*>Chapter<", items["+Swifts"])

    shutil.copy(stale, BOOK)  # it is saved long after, with one more decision
    decide(BOOK, "review", "A paper of long ago", decision="accept")
    expected["A paper of long ago"] = "new"
    assert run() == expected

    shutil.rmtree(REVIEW)
    Path("exports/first.ris").unlink()
    assert run(second=[work(SNAILS, "Testwood, Ana", "DO  - 10.5555/snails")]) == expected
    (row,) = (row for row in sheet("review") if row["title"] == SNAILS)
    assert row["matched to"] == "Testwood, Ana (id 1; Music) by your decision"

    decide(BOOK, "review", "+Swifts", decision=None, title=None)
    decide(BOOK, "review", QUINCE, decision="accept")
    found = run()
    assert (found[SWIFTS], found[QUINCE]) == ("no local author", "new")
    assert "asked" in [row["note"] for row in sheet("review")]


def test_an_unclear_decision_stops_the_run_and_none_is_lost():
    run(first=[work(SNAILS), work(ECHOES, "Wang, J.", HERE)])
    decide(BOOK, "review", SNAILS, decision="reject")
    sound = BOOK.read_bytes()
    for name, cells, cause in [
        (
            "review",
            {"decision": "maybe"},
            r"sheet 'review', B3 \(decision\): 'maybe' is no decision",
        ),
        ("review", {"type": "Artcle"}, "did you mean Article"),
        ("review", {"collection": "Articles"}, "expected the collection's UUID"),
        ("review", {"decision": "accept", "records": None}, "no longer says which row"),
        ("authors", {"decision": "confirm"}, "several of the staff fit"),
        ("authors", {"staff_id": 7}, "nobody in the staff has the id '7'"),
    ]:
        decide(BOOK, name, ECHOES, **cells)
        with pytest.raises(oca_assets.OcaError, match=cause):
            run()
        BOOK.write_bytes(sound)
    assert run() == {SNAILS: "rejected", ECHOES: "new"}


def test_a_work_is_in_one_zip_and_what_was_refused_stays_out():
    snails, dunes, echoes, swifts = (
        work(t, "Testwood, Ana", HERE) for t in (SNAILS, DUNES, ECHOES, SWIFTS)
    )
    run("2026-01", january=[snails, dunes])
    run("2026-02", february=[dunes, echoes])
    january = REVIEW / "earlier/new-items-to-2026-01.zip"
    assert (set(zipped()), set(zipped(january))) == ({ECHOES}, {SNAILS, DUNES})

    (line,) = oca("imports", "handover", january.name).out.splitlines()
    assert set(zipped(Path(line.partition(": ")[0]))) == {SNAILS, DUNES}
    assert (set(zipped()), zipped(january)) == ({ECHOES}, {})
    arrived = [f'{n},{title},"Testwood, Ana",2025,\n' for n, title in enumerate((SNAILS, ECHOES))]
    Path("repository.csv").write_text(ITEMS + "".join(arrived))
    found = run("2026-03", march=[snails, dunes, swifts])
    assert found == {SNAILS: "duplicate", DUNES: "handed over", ECHOES: "duplicate", SWIFTS: "new"}

    Path("repository.csv").write_text(ITEMS + arrived[0])
    decide(BOOK, "review", DUNES, decision="again")
    assert run()[ECHOES] == "refused"
    assert set(zipped()) == {DUNES, SWIFTS}
    assert "is no zip that waits" in oca("imports", "handover", "other.zip", status=1).err


def test_the_directors_table_and_a_stray_file():
    Path("exports/scopus.csv").write_text(
        "Title,Authors,Year,Affiliations,Authors with affiliations,Open Access,EID\n"
        f"{QUINCE},Testwood A.,2025,Example University,"
        '"Testwood A., Example University",Gold,2-s2.0-1\n'
        f"{SNAILS},Testwood A.; Wang Jun,2025,Example University,,,2-s2.0-2\n"
        f"{SWIFTS},Stranger S.,2025,Elsewhere,,Gold,2-s2.0-3\n"
    )
    Path("exports/stray.pdf").write_bytes(b"%PDF-1.4")
    with pytest.raises(oca_assets.IncompleteImports, match=r"stray\.pdf: is a PDF") as raised:
        run(more=[work(DUNES, "Other, O.", HERE, year=2024), work(ECHOES)])
    columns = "year, unit, works, in_repository, open, closed, access_unknown, open_pct, maybe_ours"
    assert set(raised.value.imports.table("repository_coverage").select(columns).fetchall()) == {
        ("all", "(all)", 3, 1, 1, 1, 1, 50, 1),
        ("2025", "(all)", 2, 1, 1, 1, 0, 50, 1),
        ("2024", "(all)", 1, 0, 0, 0, 1, None, 0),
        *((year, "Music", 2, 1, 1, 1, 0, 50, 0) for year in ("all", "2025")),
        *((year, "Physics", 1, 0, 0, 1, 0, 0, 0) for year in ("all", "2025")),
        ("all", "(no unit)", 1, 0, 0, 0, 1, None, 1),
        ("2025", "(no unit)", 0, 0, 0, 0, 0, None, 1),
        ("2024", "(no unit)", 1, 0, 0, 0, 1, None, 0),
    }
    assert sheet("coverage")[0]["in_repository_pct"] == 33.3
    assert DUNES in zipped()
