"""The journal workbook, as people save it."""

import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from oca_assets.core.errors import InputError
from oca_assets.sources import xlsx_grid
from oca_assets.sources.workbook import load_workbook
from oca_assets_tests.support.inputs import URL, record, work, write, write_workbook
from oca_assets_tests.support.method import Method, by, pick

HEADER = ["journal_id", "publication_year", "journal_title", "is_scielo", "is_scopus"]
ROWS = [["S1", 2020, "Saúde, Ação; “Já”", 1, 0], ["S2", 2021, "Niño", 0, 1]]
EXPECTED = {"S1": (2020, "Saúde, Ação; “Já”", 1, 0), "S2": (2021, "Niño", 0, 1)}
CSV = 'journal_id,publication_year,journal_title,is_scielo,is_scopus\nS1,2020,"Saúde, Ação; “Já”",1,0\nS2,2021,Niño,0,1\n'  # noqa: E501
SEMICOLONS = 'Periódicos;;;;\r\n\r\nOpenAlex ID;YEAR;Journal;is SciELO;is Scopus\r\nS1;2020;"Saúde, Ação; “Já”";Sim;Não\r\n;;;;\r\nS2;2021,0;Niño;FALSO;VERDADEIRO'  # noqa: E501


def read(db, path):
    return {
        id_: pick(row, *HEADER[1:])
        for id_, row in by("journal_id", load_workbook(db, path).rows).items()
    }


@pytest.mark.parametrize(
    "content",
    [
        [[HEADER, *ROWS]],
        [[["openalex id", "Year", " JOURNAL ", "IS SCIELO", "is Scopus"], *ROWS]],
        [
            [["Notes"], ["none"]],
            [["SciELO journals, 2026"], [], [None, *HEADER], [], *([None, *r] for r in ROWS), []],
        ],
        [
            [
                HEADER,
                [f"{URL}S1", "2020", ROWS[0][2], True, False],
                [" s2 ", 2021.0, "Nin\u0303o\u00a0", "no", "TRUE"],
            ]
        ],
        [[HEADER, [*ROWS[0][:3], "X", None], [*ROWS[1][:3], "No", "Sí"]]],
    ],
    ids=["plain", "other headers", "title and other sheets", "text", "marks"],
)
def test_xlsx_forms(db, content):
    assert read(db, write_workbook("j.xlsx", *content)) == EXPECTED


@pytest.mark.parametrize("text", [CSV, SEMICOLONS], ids=["commas", "semicolons"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_csv_forms(db, text, encoding):
    assert read(db, write("j.csv", text.encode(encoding))) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            [[HEADER, ROWS[0], ["S2", 2020, "", "maybe", 0]]],
            r"sheet 'Sheet1', row 3, column D \(is_scielo\): 'maybe'",
        ),
        ([[HEADER, ["S2", 2020, "", -1, 0]]], "'-1' is neither yes nor no"),
        (
            [[[*HEADER, "YEAR"], *ROWS]],
            "row 1, column F: 'YEAR' and 'publication_year' are the same",
        ),
        ([[HEADER, *ROWS], [HEADER, *ROWS]], "'Sheet1' and 'Sheet2' each hold such a table"),
        ([[HEADER[1:], ROWS[0][1:]]], "no header row with a column for the ISSN or for journal_id"),
        ([[HEADER]], "holds no records"),
    ],
)
def test_what_is_ambiguous_is_named(db, content, message):
    with pytest.raises(InputError, match=f"j.xlsx: .*{message}"):
        read(db, write_workbook("j.xlsx", *content))


def test_damaged_and_oversized_files(db, monkeypatch):
    whole = write_workbook("j.xlsx", [HEADER, *ROWS])
    with pytest.raises(InputError, match=r"cut\.xlsx: is a damaged"):
        read(db, write("cut.xlsx", whole.read_bytes()[:-99]))
    with pytest.raises(InputError, match="a quote is not closed"):
        read(db, write("j.csv", CSV.replace('”"', "”")))
    monkeypatch.setattr(xlsx_grid, "MAX_UNPACKED_BYTES", 1 << 20)
    with zipfile.ZipFile(whole, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * (2 << 20))
    with pytest.raises(InputError, match="unpacks to over the limit"):
        read(db, whole)


def test_a_merged_cell_holds_for_all_that_it_covers(db):
    workbook = openpyxl.Workbook()
    for row in (
        ["Journals"],
        HEADER,
        ["S1", 2020, "One", 1, 0],
        [None, 2021, None, None, 1],
        ["S2", 2020, "Two", 1],
        ["S3", 2020],
    ):
        workbook.active.append(row)
    for area in ("A1:E1", "A3:A4", "C3:C4", "D3:D4", "D5:E5"):
        workbook.active.merge_cells(area)
    workbook.save("j.xlsx")
    loaded = load_workbook(db, Path("j.xlsx"))
    assert sorted(loaded.rows.select(*HEADER).fetchall()) == [
        (f"{URL}S1", 2020, "One", 1, 0),
        (f"{URL}S1", 2021, "One", 1, 1),
        (f"{URL}S2", 2020, "Two", 1, 1),
        (f"{URL}S3", 2020, None, 0, 0),
    ]


def with_formula(writer, **saved):
    if writer == "openpyxl":
        workbook = openpyxl.Workbook()
        for row in (HEADER, ["S1", 2020, "One", "=0+1", 0]):
            workbook.active.append(row)
        workbook.save("j.xlsx")
    else:
        with xlsxwriter.Workbook("j.xlsx") as workbook:
            sheet = workbook.add_worksheet("Sheet")
            sheet.write_row("A1", HEADER)
            sheet.write_row("A2", ["S1", 2020, "One", None, 0])
            sheet.write_formula("D2", "=0+1", **saved)
            sheet.write_formula("H2", "=0+1")  # under no header
            workbook.add_worksheet("Notes").write_formula("A1", "=0+1")
    return Path("j.xlsx")


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_a_formula_with_no_saved_value_is_named(db, writer):
    with pytest.raises(
        InputError, match=r"row 2, column D \(is_scielo\): the formula has no saved"
    ):
        read(db, with_formula(writer))


def test_a_formula_gives_its_saved_value(db):
    assert read(db, with_formula("xlsxwriter", value=1)) == {"S1": (2020, "One", 1, 0)}
    # As a spreadsheet saves it: calculated, with a result of 0.
    with zipfile.ZipFile(with_formula("xlsxwriter")) as old, zipfile.ZipFile("k.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b' fullCalcOnLoad="1"', b""))
    assert read(db, Path("k.xlsx")) == {"S1": (2020, "One", 0, 0)}


@pytest.mark.parametrize(
    "rows",
    [
        'S1,2020,"One,1,0\nS2,2020,Two,0,1\n',
        'S1,2020,"One,1,0\nS2,2020,"Two",0,1\n',
        'S1,2020,"One,1,0\nS2,2020,Two",0,1\n',
        'S1, 2020, "One, 1, 0\rS2, 2020, Two", 0, 1\r',
        'S1,2020,One,1,"0\nS2,2020\n',
        'S1,2020,"One,1,0',
        'S1,2020,"One,1,0\n' + "S2,2020,Two,0,1\n" * 10_000,
    ],
    ids=["to the end", "to a cell", "to a stray", "typed", "last cell", "last row", "long"],
)
def test_an_unclosed_quote_never_swallows_a_row(db, rows):
    with pytest.raises(InputError, match=r"j\.csv: row 2: a quote is not closed"):
        read(db, write("j.csv", ",".join(HEADER) + "\n" + rows))


@pytest.mark.parametrize("delimiter", ",;")
def test_a_cell_can_hold_line_breaks_commas_and_quotes(db, delimiter):
    rows = [
        HEADER,
        ["S1", "2020", '"a, b, c,\nd, e, f,"', "1", "0"],
        ["S2", "2020", '5" x', "", ""],
    ]
    assert read(db, write("j.csv", "\n".join(map(delimiter.join, rows)))) == {
        "S1": (2020, "a, b, c, d, e, f,", 1, 0),
        "S2": (2020, '5" x', 0, 0),
    }


def test_every_row_is_accounted_for_and_repeats_are_one_row(db):
    rows = [
        [*HEADER, "SciELO collection acronym"],
        ["S1", 2020, "B", 0, 1, "spa"],
        ["S1", 2020, "A", 1, 0, "scl"],
        [None, 2020, "Not in OpenAlex"],
        ["S3", "2020/21"],
    ]
    loaded = load_workbook(db, write_workbook("j.xlsx", rows))
    assert pick(by("journal_id", loaded.rows)["S1"], *HEADER[2:], "scielo_collection_acronym") == (
        "A",
        1,
        1,
        "scl;spa",
    )
    assert (loaded.read, loaded.filtered) == (
        4,
        {"no journal id or ISSN": 1, "journal and year listed again": 1},
    )
    reason = "sheet 'Sheet1', row 5, column B (publication_year): '2020/21' is not a year"
    assert loaded.rejects.fetchall() == [("j.xlsx", 5, reason)]
    assert loaded.warnings == ["j.xlsx, rows 2, 3: journal_title is 'A' or 'B'; 'A' is used"]


def test_the_workbook_describes_its_journals_and_the_data_the_others(db):
    rows = [
        [
            *("OpenAlex ID", "YEAR", "Journal", "Country", "journal_issn", "is SciELO"),
            *("SciELO Active and Valid in the Year", "SciELO collection acronym"),
            *("CAPES Phys., Tech.", "SciELO Thematic Areas", "citations 2020", "in_scielo"),
        ],
        [
            "S1",
            2020,
            "Ours",
            "Brazil",
            "['1111-2222', '3333-444x']",
            1,
            1,
            "scl",
            "Sim",
            "Health",
            "9",
            "?",
        ],
        ["S2", 2020, None, "Chile", None, 1, 0, "chl"],
        ["S3", 2019, "Another year", "Peru", None, 0, 0],
    ]
    works = [work(n, journal=n) for n in (1, 2, 3)]
    method = Method(
        db,
        works,
        [record("A", "10.1/w3", journal=3, collection="per")],
        journals=write_workbook("j.xlsx", rows),
    )
    found = by("journal_id", method.metrics())
    names = (
        "journal_title",
        "journal_country",
        "is_scielo",
        "scielo_active_valid",
        "scielo_collection",
        "capes_phys_tech",
        "scielo_thematic_areas",
    )
    assert pick(found["S1"], *names) == ("Ours", "Brazil", 1, 1, "scl", 1, "Health")
    assert pick(found["S2"], *names) == ("Journal 2", "Chile", 1, 0, None, 0, None)
    assert pick(found["S3"], *names) == ("Journal 3", None, 1, 0, "per", 0, None)
    assert pick(
        found["S1"], "journal_issns", "citations_2020", "workbook_citations_2020", "in_scielo"
    ) == (["0000-0001", "1111-2222", "3333-444X"], 0, "9", "?")
