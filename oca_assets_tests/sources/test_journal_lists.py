"""Lists that name journals by ISSN: for `--journals` and for `--list`; and the criteria."""

from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from oca_assets.core.errors import InputError
from oca_assets.core.settings import load_settings
from oca_assets.linking.checks import check_workbook_ids
from oca_assets.sources.criteria import read_criteria
from oca_assets.sources.journal_list import read_journal_list
from oca_assets.sources.journal_names import issns_in
from oca_assets.sources.workbook import load_workbook
from oca_assets_tests.support.commands import value
from oca_assets_tests.support.inputs import URL, record, work, write, write_workbook
from oca_assets_tests.support.method import Method, by, pick, records

SCIMAGO = """\
Rank;Sourceid;Title;Type;Issn;Publisher;SJR;SJR Best Quartile;H index;Country;Publisher;Categories
1;11;"One; or two";journal;"99999994, 00000001";"P";104,065;Q1;236;Netherlands;"P";"A (Q1); B (Q2)"
2;12;"A book";book series;"-";"P";0,1;-;3;Chile;"P";"A"
3;13;"Three";journal;"00000003";"P";0,5;Q3;9;Chile;"P";"A (Q3)"
"""
DOAJ = """\
Journal title,Journal URL,Journal ISSN (print version),Journal EISSN (online version),APC,Keywords
Other name,https://example.org,,0000-0002,No,"a, b"
Unknown,https://example.org,1234-5679,,Yes,
"""
UPLOAD = """\
baseid;issns;year;country;scopus_active_in_the_year;wos_active_in_the_year;scielo_active_and_valid_in_the_year
7;2;2020;Brasil;1;0;1
7;2;2021;Brasil;0;0;0
"""


@pytest.mark.parametrize(
    ("typed", "issns"),
    [
        *(
            (t, ["0102-311X"])
            for t in ("0102311x", "ISSN: 0102–311X", "0102 311X", '="0102-311X"', "102311X")
        ),
        *((t, ["0034-8910"]) for t in ("348910", "348910.0", "348.910", "348,910", "'00348910")),
        ("14.138.123", ["1413-8123"]),
        ("00221082, 15406261", ["0022-1082", "1540-6261"]),
        ("15188787; 348910", ["1518-8787", "0034-8910"]),
        ("0102-311X (since 2010)", ["0102-311X"]),
        *((t, ["0001-3765"]) for t in ("3765-01-01", "01/01/3765")),
        *(
            (t, [])
            for t in ("0102-311", "1.02311E+06", "Jan-65", "-", "0", "S12345678", "123456789")
        ),
    ],
)
def test_issns_as_typed_and_as_spoilt(typed, issns):
    assert issns_in(typed) == issns


def test_downloaded_lists_describe_their_journals_in_every_year(db):
    works = [work(10 * j + y, 2020 + y, j) for j in (1, 2, 3) for y in (0, 1)]
    brazilian = record("A", "10.1/w10")
    brazilian["title"]["v310"] = [{"_": "BR"}]
    own = write("own.csv", "journal_id,year,is_doaj\nS2,2020,0")
    lists = [write(f"{n}.csv", text) for n, text in enumerate((SCIMAGO, DOAJ, UPLOAD))]
    method = Method(db, works, [brazilian], journals=[*lists, own, write("qualis.txt", "ISSN\n3")])
    names = ("journal_country", "is_scimago", "scimago_sjr", "is_doaj", "doaj_apc", "is_scopus")
    rows = records(method.metrics())
    found = {pick(r, "journal_id", "publication_year"): pick(r, *names, "is_scielo") for r in rows}
    assert found == {
        ("S1", 2020): ("Brazil", 1, "104.065", 0, None, 0, 1),  # and not its publisher's
        ("S1", 2021): ("Netherlands", 1, "104.065", 0, None, 0, 0),
        ("S2", 2020): ("Brazil", 0, None, 0, "No", 1, 1),  # the row of that year goes first
        ("S2", 2021): ("Brazil", 0, None, 1, "No", 0, 0),
        ("S3", 2020): ("Chile", 1, "0.5", 0, None, 0, 0),
        ("S3", 2021): ("Chile", 1, "0.5", 0, None, 0, 0),
    }
    in_2020 = by("journal_id", method.metrics().filter("publication_year = 2020"))
    assert [in_2020[f"S{n}"]["is_in_qualis"] for n in (1, 2, 3)] == [0, 0, 1]
    assert in_2020["S1"]["journal_issns"] == ["0000-0001", "9999-9994"]
    assert in_2020["S2"]["journal_title"] == "Journal 2"
    loaded = load_workbook(db, *lists)
    assert (loaded.read, loaded.filtered) == (7, {"no journal id or ISSN": 1})
    finding = check_workbook_ids(db, loaded.rows, method.identities, method.links)
    assert [row["journal_id"] for row in finding.examples] == ["1234-5679"]


def test_a_journals_several_lines_are_all_kept(db):
    text = "ISSN,Título,Área de Avaliação\n0000-0001,T,Saúde\n0000-0001,T,Ensino\n0102-311,T,X"
    loaded = load_workbook(db, write("q.csv", text))
    assert loaded.rows.select("titulo, area_de_avaliacao").fetchall() == [("T", "Ensino; Saúde")]
    assert loaded.rejects.fetchall() == [
        ("q.csv", 4, "row 4, column A (issn): '0102-311' is not an ISSN")
    ]


@pytest.mark.slow
def test_the_flag_repeats_and_a_forgotten_list_stops_the_run(run, monkeypatch):
    a, b = write("a.csv", DOAJ), write("b.csv", SCIMAGO)
    run("home", "--journals", a, "--journals", b)
    assert value("home", "SELECT max(is_doaj) + max(is_scimago) FROM metrics") == 2
    assert "built with 2 files of --journals" in run("home", "--journals", a, status=1).err
    run("home", "--journals", a, "--without", "other-lists")
    assert value("home", "SELECT max(list_number) FROM journals") == 1
    monkeypatch.setenv("OCA_JOURNALS", "a.csv:b.csv")
    assert load_settings().journals == (a, b)
    monkeypatch.setenv("OCA_JOURNALS", str(write("10:30.csv", DOAJ)))
    assert len(load_settings().journals) == 1


@pytest.mark.parametrize(
    "text",
    [
        "0001-3765\nS7\n0034-8910, 1518-8787\n",
        "0001-3765 Anais, 2020\r\n\r\nhttps://openalex.org/S7\r\n348910; 15188787",
        "ISSN\n13765\ns7\n0034-8910, 1518-8787",
        "Lista de ISSN 2024\nTítulo;ISSN;ISSN;OpenAlex ID\nA;00013765\nB;;;S7\nC;348910;15188787",
    ],
    ids=["plain", "typed", "one column", "title and several columns"],
)
def test_forms_of_a_committees_list(text):
    lines = read_journal_list(write("l.csv", text)).lines
    assert [(line.ids, sorted(line.issns)) for line in lines] == [
        ([], ["0001-3765"]),
        ([f"{URL}S7"], []),
        ([], ["0034-8910", "1518-8787"]),
    ]


def test_a_spreadsheets_numbers_and_dates_are_issns_again():
    path = write_workbook("l.xlsx", [["ISSN"], [348910], [datetime(3765, 1, 1)]])
    assert [line.issns for line in read_journal_list(path).lines] == [["0034-8910"], ["0001-3765"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Periódico;Categoria\n0034-8910;A", "no header row with a column for the ISSN"),
        ("a title\nanother", "no header row with a column for the ISSN"),
        ("issn,category", "holds no journals"),
        ("issn,category\n0034-8910,Arts, Letters", "row 2 has more cells than the header"),
    ],
)
def test_a_list_that_would_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_journal_list(write("l.csv", text))


COLUMNS = ("english_pct", "mncs", "authors_count", "quartile")


def bounds(path):
    return [(c.column, c.minimum, c.maximum) for c in read_criteria(path, COLUMNS)]


def test_criteria_as_people_type_them():
    text = "Coluna;Mínimo;Máximo\nEnglish pct;12,5 %\nmncs;1.500\nauthors_count;1.500"
    text += "\nquartile;;Q2\n# a note"
    assert bounds(write("c.csv", text)) == [
        ("english_pct", 12.5, None),
        ("mncs", 1.5, None),
        ("authors_count", 1500, None),
        ("quartile", None, 2),
    ]


def test_a_cell_that_is_shown_as_a_percentage_is_one():
    book = openpyxl.load_workbook(
        write_workbook("c.xlsx", [["column", "min"], ["english_pct", 0.55]])
    )
    book.active["B2"].number_format = "0%"
    book.save("c.xlsx")
    assert bounds(Path("c.xlsx")) == [("english_pct", 55, None)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("english_pc,50,", "did you mean english_pct"),
        ("english_pct,0.5,", "could be 0.5% or 50%"),
        ("english_pct,150,", "is over 100%"),
        ("english_pct,half,", "is not a number"),
        ("english_pct,,", "row 2 needs a minimum or a maximum"),
        ("english_pct,12,5", "above the maximum"),
        ("mncs,50%,", "mncs is no share"),
        ("", "holds no criteria"),
    ],
)
def test_a_slip_in_the_criteria_is_named(rows, message):
    with pytest.raises(InputError, match=message):
        bounds(write("c.csv", f"column,minimum,maximum\n{rows}"))


def test_a_misspelt_heading_is_not_passed_over():
    with pytest.raises(InputError, match="did you mean maximum"):
        bounds(write("c.csv", "column,minimum,maximun\nmncs,1,2"))
