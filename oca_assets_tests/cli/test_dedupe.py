from pathlib import Path

import pytest

from oca_assets.imports.sources.exports.read import read_export
from oca_assets_tests.support.commands import oca
from oca_assets_tests.support.duplicates import Score, column, score

TABLE = """title,author,year,doi
Editorial,,2024,
Glacier retreat in alpine catchments,"Rossi, P.",2024,https://doi.org/10.5555/A
Too,many,cells,in,this row
Editorial,,2024,
=Snow cover in the Jura since the war,"Lind, S.",2023,10.5555/b
"""
RIS = """TY  - JOUR
TI  - GLACIER RETREAT IN ALPINE CATCHMENTS
AU  - Rossi, Paolo
PY  - 2024
DO  - 10.5555/a
ER  -

TY  - JOUR
TI  - Snow cover in the Jura since the war
AU  - Lind, Sara
PY  - 2023
DO  - 10.5555/c
ER  -
"""


@pytest.fixture
def files(tmp_path):
    (tmp_path / "a.csv").write_text(TABLE)
    (tmp_path / "b.ris").write_text(RIS)
    return tmp_path / "a.csv", tmp_path / "b.ris"


def test_every_record_gets_a_row_and_the_same_group_in_any_order(files, tmp_path):
    out, review = tmp_path / "groups.csv", tmp_path / "review"
    result = oca("dedupe", *files, "--out", out, "--review", review)
    assert "Records: 7. Works: 6. Duplicates: 1.\nDoubtful pairs, kept apart: 1." in result.out
    assert "record 3 is not compared" in result.err
    assert out.read_text().startswith("file,position,group_id,rule,title,year,doi\n")
    assert column(out, "file") == [str(files[0])] * 5 + [str(files[1])] * 2
    assert column(out, "position") == list("1234512")
    assert column(out, "rule") == ["", "doi_and_title", "", "", "", "doi_and_title", ""]
    assert column(out, "doi")[1] == "10.5555/a"
    assert column(out, "title")[4].startswith("'=")
    ids = column(out, "group_id")
    assert (ids[1], len(set(ids))) == (ids[5], 6)

    oca("dedupe", *reversed(files), "--out", out)
    assert column(out, "group_id") == ids[5:] + ids[:5]

    questions = review / "doubtful_pairs.csv"
    questions.write_bytes(questions.read_bytes().replace(b"\n,", b"\nsame,"))
    assert "Works: 5." in oca("dedupe", *files, "--out", out, "--review", review).out
    assert column(out, "rule")[4] == "decision"


def test_an_input_is_never_written_over(files):
    assert "is an input" in oca("dedupe", *files, "--out", files[0], status=1).err
    assert files[0].read_text() == TABLE


def test_the_labelled_sets(real_data, tmp_path):
    total, out = Score(), tmp_path / "groups.csv"
    for name in ("stroke", "haematology", "diabetes"):
        labelled = real_data / "imports" / f"dedup_{name}.csv"
        oca("dedupe", labelled, "--out", out)
        total += score(labelled, out)
    assert (total.records, total.duplicates) == (1292 + 1415 + 1845, 314 + 135 + 1261)
    assert total.found >= 1689
    assert total.merged_away == 0


def test_merged_records_as_ris_and_the_counts_of_each_file(files, tmp_path):
    copy = tmp_path / "copy.csv"
    copy.write_text(TABLE)
    printed = oca("dedupe", *files, copy, "--out", "merged.ris").out
    rows = [line.split()[1:] for line in printed.splitlines()[2:6]]
    # Records, unreadable, duplicates, kept, and works that only this file has.
    assert rows == [list("51040"), list("20111"), list("51400"), ["12", *"2551"]]
    merged = read_export(Path("merged.ris")).records
    assert [record.doi for record in merged] == [None, "10.5555/a", None, "10.5555/b", "10.5555/c"]
    assert (merged[1].authors[0].name, merged[1].year, merged[1].type) == (
        "Rossi, Paolo",
        2024,
        "JOUR",
    )
    assert (
        Path("merged.ris")
        .read_text()
        .startswith("TY  - GEN\nTI  - Editorial\nPY  - 2024\nER  - \n")
    )
    oca("dedupe", *files, "--out", "merged.ris")


def test_real_records_survive_the_merged_file(real_data):
    forms = real_data / "imports/forms"
    files = [forms / name for name in ("embase.ris", "rayyan.ris", "rayyan.csv")]
    assert "Records: 30. Works: 10." in oca("dedupe", *files, "--out", "merged.ris").out
    for ours, theirs in zip(
        *(read_export(p).records for p in (Path("merged.ris"), files[0])), strict=True
    ):
        for field in ("doi", "ids", "year", "abstract", "issns", "keywords"):
            assert getattr(ours, field) == getattr(theirs, field)
