"""Export files, as databases write them and as people save them again."""

from pathlib import Path

import pytest
from openpyxl import Workbook

from oca_assets.core.errors import InputError
from oca_assets.imports.sources import values
from oca_assets.imports.sources.exports.folder import read_exports
from oca_assets.imports.sources.exports.read import read_export
from oca_assets.imports.sources.names import author, split_names, typed_author

PLAIN = """\
FN Clarivate Analytics Web of Science
VR 1.0
PT J
AF Wang, Yan
   Wang, Yu
   Müller, Zoë
TI "Quoted" at the start, and
   wrapped
C1 [Wang, Yan; Müller, Zoë] Example Univ, Town.
   [Wang, Yu] Other Inst, City.
OI Wang, Y/0000-0001-5109-3700; MULLER,
   Z./0000-0002-1825-0097
ZZ a tag from the future
SI
EA FEB 2026
DI 10.5555/ABC
UT WOS:000000000000001
ER
EF
"""
RIS = "TY  - JOUR\nT1  - A title\nA1  - Doe, J.\nY1  - 2020/03//\nJO  - J\nSN  - 1234-5679\nER  -\n"


def read(content, encoding="utf-8"):
    Path("export").write_bytes(content.encode(encoding))
    return read_export(Path("export"))


def in_folder(name="exports"):
    return read_exports([Path(name)], Path("copies"))


def test_plain_text_even_joined_and_in_utf_16():
    joined = PLAIN + "\ufeff" + PLAIN.replace("00001", "00002")
    first, second = read(joined.replace("\n", "\r\n"), "utf-16").records
    assert (first.key, second.key) == ("wos:000000000000001", "wos:000000000000002")
    assert first.title == '"Quoted" at the start, and wrapped'
    assert (first.doi, first.year, first.date) == ("10.5555/abc", 2026, "2026-02")
    # "Wang, Y" fits two authors, so neither has that ORCID.
    assert [(a.name, a.orcid, a.affiliations[0].name) for a in first.authors] == [
        ("Wang, Yan", None, "Example Univ, Town"),
        ("Wang, Yu", None, "Other Inst, City"),
        ("Müller, Zoë", "0000-0002-1825-0097", "Example Univ, Town"),
    ]


def test_a_quote_in_a_tab_delimited_file_swallows_nothing():
    found = read('PT\tTI\tUT\nJ\t"Open quote\tWOS:1\t\nJ\tSecond"\tWOS:2\t\nJ\tCut sho')
    assert [record.title for record in found.records] == ['"Open quote', 'Second"']
    assert (found.read, found.rejects[0].position) == (3, 3)


def test_ris_with_older_tags():
    (record,) = read("Provider: a library\n\n" + RIS.replace("T1  -", "T1\xa0–")).records
    assert (record.source, record.title, record.date) == ("ris", "A title", "2020-03")
    assert (record.authors[0].family, record.journal, record.issns) == ("Doe", "J", ("1234-5679",))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PLAIN.removesuffix("ER\nEF\n"), "cut short"),
        (PLAIN.removesuffix("EF\n"), "cut short"),
        (PLAIN.replace("ER\nEF\n", "") + PLAIN, "cut short"),
        (RIS + RIS.removesuffix("ER  -\n"), "cut short"),
        (RIS.removesuffix("ER  -\n") + RIS, "cut short"),
        ("@article{a, title={One}}\n@article{b, title={Cut", "line 2: the entry is cut short"),
        ("%PDF-1.7 and so on", "is a PDF"),
        ("Autori,Titolo,Anno,EID\nA,B,2020,2-s2.0-1\n", "switch Scopus to English"),
        ("", "is not a Web of Science"),
        ('title,year\n"Open,2020\nNext,2021\n', "row 2: a quote is not closed"),
        ("title,year\nOne, two,2020\n", "more cells than the header"),
    ],
)
def test_a_damaged_file_is_refused(content, cause):
    with pytest.raises(InputError, match=f"export: .*{cause}"):
        read(content)


def test_scopus_rows_with_an_unnamed_cell_or_very_many_authors():
    header = "Authors,Title,Affiliations,Authors with affiliations,Funding Text 1,Document Type,EID"
    places = '"Lab, Town; Big Lab, Town","Li A., Big Lab, Town; Wu B., Lab, Town"'
    found = read(
        f'{header}\n"Li A., Wu B.",One,{places},grant,more,Review,2-s2.0-1\n'
        f"[No author name available],Two,,{'x' * 200_000},,Article,2-s2.0-2\nLi A.,Cut sh"
    )
    one, two = found.records
    assert (one.key, one.type, two.authors) == ("scopus:2-s2.0-1", "Review", ())
    assert [[p.name for p in a.affiliations] for a in one.authors] == [
        ["Big Lab, Town"],
        ["Lab, Town"],
    ]
    assert [reject.position for reject in found.rejects] == [3]


def test_a_table_reads_the_same_from_csv_and_xlsx():
    rows = [
        ["My library"],
        ["ID", "Article Title", "Authors", "Publication Year", "DOI", "Pages"],
        [1, "Café", "Doe, J. and Roe, R.", 2020, "https://doi.org/10.5555/X", "5–9"],
        [2, None, "NA", 2021, "NA", None],
    ]
    found = read("\n".join(";".join(str(cell or "") for cell in row) for row in rows), "cp1252")
    first, second = found.records
    assert (first.title, first.year, first.doi, first.pages) == ("Café", 2020, "10.5555/x", "5-9")
    assert (len(first.authors), second.authors, second.doi) == (2, (), None)
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save("library.xlsx")
    assert read_export(Path("library.xlsx")).records == found.records


def test_a_folder_of_overlapping_exports_gives_each_record_once():
    Path("exports/2026").mkdir(parents=True)
    Path("exports/.DS_Store").write_bytes(b"\0\1")
    Path("exports/2026/full.txt").write_text(PLAIN, "utf-8")
    Path("exports/short.txt").write_text("PT\tTI\tUT\nJ\tShort\tWOS:000000000000001\nJ\t\tWOS:2\n")
    found = in_folder()
    assert [len(record.authors) for record in found.records] == [3]
    assert (found.read, found.filtered) == (3, {"read before": 1, "no title and no DOI": 1})
    assert "exprots: there is no such file" in in_folder("exprots").failures["exprots"]


@pytest.mark.parametrize(
    ("cell", "families"),
    [
        ("Doe, Jane; van Roe, R.", ["Doe", "van Roe"]),
        ("Doe, J and Le Roe, R and others", ["Doe", "Le Roe"]),
        ("Doe J. K.O'Roe R.-M.Li X.", ["Doe", "O'Roe", "Li"]),
        ("Doe JK, de la Roe R, Li X.", ["Doe", "de la Roe", "Li"]),
        ("Doe, J. K., Roe, R., Jr., & Li, X.", ["Doe", "Roe", "Li"]),
        ("Doe, Jane, Roe, Richard", ["Doe", "Roe"]),
        ("Sanchez del Rio, Jose Maria", ["Sanchez del Rio"]),
        ("DOE, JANE", ["DOE"]),
        ("Doe J.K., LI X., WU Y.", ["Doe", "LI", "WU"]),
        ("Jane Doe, Richard Roe, Xin Li", [None, None, None]),
        ("[Anonymous]", []),
    ],
)
def test_lists_of_names(cell, families):
    assert [each.family for each in map(author, split_names(cell)) if each] == families


def test_values():
    assert typed_author("Wei LI").name == "Wei LI"
    assert list(map(values.year, ["2,020", "2020.0", "c2020a", "12020"])) == [2020] * 3 + [None]
    dates = ["2026 FEB 25", "JAN-FEB", "SPR", "2026-02-30", "2025-12-01", None]
    expected = ["2026-02-25", "2026-01", "2026", "2026-02", "2026", "2026"]
    assert [values.iso_date(each, 2026) for each in dates] == expected
    languages = ["Portuguese", "ger", "en-GB", "English; French", "Unspecified"]
    assert list(map(values.language, languages)) == ["pt", "de", "en", "en", None]
    assert values.prose("<p>H<sub>2</sub>O</p><p>p < 0.05\ud800\0</p>") == "H2O p < 0.05"


def test_only_a_pubmed_id_is_taken_for_one():
    cells = ("0", "-", "none", "3.1E+07", "31000001", "31000001.0", "PMID: 31000001")
    found = read("title,pmid\n" + "".join(f"A title,{cell}\n" for cell in cells))
    assert [record.ids for record in found.records] == [()] * 4 + [("pmid:31000001",)] * 3


def test_a_folder_without_exports_is_warned_of():
    Path("exports").mkdir()
    (warning,) = in_folder().warnings
    assert warning.endswith("exports holds no export files")
    Path("exports/one.ris").write_text(RIS)
    assert not in_folder().warnings
