"""`oca explain` and the summary say where SciELO's records and a journal's other ids decided."""

import pytest

from oca_assets_tests.support.commands import oca, small_run
from oca_assets_tests.support.inputs import TITLE, record, work, write, write_snapshot


@pytest.mark.slow
def test_explain_names_each_rule_and_the_summary_a_workbook_id_that_matches_nothing():
    works = [work(1, title=TITLE), work(2, 1970), work(3), work(4), work(5, 2021)]
    snapshot = write_snapshot("s", works)
    write("s/data/jsonl/sources/merged_ids.csv.gz", "id,merge_into_id\nS7,S1\n")
    dump = [
        *(record("A", None, [TITLE], v40="pt"), record("B", "10.1/w2")),
        record("C", "10.1/w3", v71="rc"),
        *(record("D", "10.1/w4"), record("E", "10.1/w5", year=2021, v881="D")),
    ]
    inputs = (
        *("--scielo", write("d.jsonl", dump)),
        *("--journals", write("j.csv", "journal_id,year\nS7,2020\nS8,2020\n")),
    )
    summary = oca(*small_run("home", snapshot, *inputs, years=(2020, 2020))).out
    assert "1 of the workbook's ids or ISSNs need a look (S8 matches no journal)" in summary

    def explain(*subject):
        return oca("explain", *subject, "--home", "home").out

    assert "takes the works that have its title" in explain("W1")
    assert "Language: pt, of en" in explain("W1")
    assert "Its year is SciELO's, 2020" in explain("W2")
    assert "its type is book-review" in explain("W3")
    assert "the other's earlier PID" in explain("W5")
    journal = explain("S7", "--year", 2020)
    assert journal.startswith("Journal 1 (S1)")
    assert "unmatched: not_countable (book-review in SciELO)" in journal
    assert ["W1", "title"] in [
        [line.split()[0], line.split()[-1]] for line in journal.splitlines() if line
    ]
