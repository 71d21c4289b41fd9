"""`link_review`, and the corrections that answer it."""

import csv
from pathlib import Path

import pytest

from oca_assets.core.database import records
from oca_assets.core.errors import InputError
from oca_assets.linking.checks import check_corrections
from oca_assets.linking.review import link_review
from oca_assets.sources.corrections import read_corrections
from oca_assets_tests.support.commands import catalog, oca, small_run
from oca_assets_tests.support.inputs import TITLE, record, work, write, write_snapshot
from oca_assets_tests.support.method import Method, by, pick, short

LOST = "A study that lost its DOI"
WORKS = [
    work(1, cited=1),
    work(2, cited=2),
    work(3, cited=4, journal=2),
    work(4, 2021, cited=8, title=LOST.upper()),
    work(5, 2022, title=LOST),
    work(6, journal=2, title=LOST),
    work(7, type="preprint"),
]
DUMP = [
    *(record("A", "10.1/w1"), record("B", "10.1/w1")),
    *(record("C", "10.1/w2", [TITLE]), record("D", None, [TITLE])),
    record("E", "10.1/w3"),
    record("F", "10.1/w7", [LOST]),
    *(record("G", "10.1/none"), record("H", "10.1/none")),
]


def corrected(db, *entries, works=WORKS, dump=DUMP):
    text = "\n".join(["action,pid,other_pid,work_id,journal_id", *entries])
    return Method(db, works, dump, corrections=write("corrections.csv", text))


def outcome(method):
    rows = by("work_id", method.merged).items()
    return {
        id_: (*row["scielo_pid_v2"], short(row["journal_id"]), row["citations_total"])
        for id_, row in rows
        if row["scielo_pid_v2"]
    }


def test_what_the_review_lists(db):
    method = Method(db, WORKS, DUMP)
    review = records(link_review(db, method.links, method.live, method.settings).order("pid"))
    assert [
        pick(row, "kind", "action", "pid", "other_pid", "work_id", "journal_id") for row in review
    ] == [
        ("doi_claimed_twice", "link", "B:scl", "A:scl", "W1", None),
        ("joined_on_title", "separate", "C:scl", "D:scl", None, None),
        ("journal_disagreement", "set_journal", "E:scl", None, "W3", "S2"),
        ("possible_match", "link", "F:scl", None, "W4", "S1"),
        ("doi_claimed_twice", "join", "H:scl", "G:scl", None, None),
    ]
    assert outcome(method)["scielo:F"] == ("F", None, 0)


@pytest.mark.slow
def test_review_rows_can_be_pasted_in_and_apply_on_every_run():
    run = small_run(
        "home", write_snapshot("s", WORKS), "--scielo", write("d.jsonl", DUMP), years=(2020, 2021)
    )
    oca(*run)
    oca("export", "--home", "home", "--out", "out")
    with (
        open("out/link_review.csv", newline="") as review,
        open("fixes.csv", "w", newline="") as fixes,
    ):
        rows = list(csv.reader(review))[1:]
        csv.writer(fixes).writerows(
            [
                ["action", "pid", "other_pid", "work_id", "journal_id"],
                *rows,
                ["link", "Z", "", "W1000"],
            ]
        )
    for _ in range(2):
        summary = oca(*run, "--corrections", "fixes.csv").out
        assert "1 of 6 corrections do not apply (row 7: Z is not in the dump)" in summary
    merged = catalog("home", "FROM merged_data WHERE article_id IS NOT NULL ORDER BY scielo_pid_v2")
    assert [pick(row, "scielo_pid_v2", "work_id", "journal_id") for row in merged] == [
        (["A"], "scielo:A", None),
        (["B"], "W1", "S1"),
        (["C"], "W2", "S1"),
        (["D"], "scielo:D", None),
        (["E"], "W3", "S2"),
        (["F"], "W4", "S1"),
        (["G", "H"], "scielo:G", None),
    ]
    assert catalog("home", "FROM link_review") == []
    assert "Reading ArticleMeta" not in oca(*run, "--without", "corrections").err
    assert len(catalog("home", "FROM link_review")) == 5


def test_join_and_unlink(db):
    found = outcome(corrected(db, "Join, a ,e", "unlink,C,,https://openalex.org/W2"))
    assert found["W1"] == ("A", "E", "S1", 5)
    assert found["scielo:C"] == ("C", "D", None, 0)
    assert "W2" not in found


def test_separating_holds_against_joins_through_a_third_record(db):
    dump = [record(pid, "10.1/x", [TITLE]) for pid in "ABC"]
    articles = corrected(db, "separate,A,B", "separate,A,C", dump=dump).articles
    assert sorted(row["pid_v2"] for row in records(articles)) == [["A"], ["B", "C"]]


def test_entries_that_match_nothing_are_reported(db):
    dump = [*DUMP, record("A", None, ["Another article"], collection="arg")]
    entries = [
        "link,A,,W2",
        "link,B,,W99",
        "unlink,E,,W1",
        "set journal,C,,,S99",
        "join,E,Z",
        "set_journal,A:scl,,,S2",
    ]
    method = corrected(db, *entries, dump=dump)
    finding = check_corrections(db, method.corrections, method.links, method.identities)
    assert (finding.passed, finding.blocks) == (False, False)
    assert [row["problem"][:22] for row in finding.examples] == [
        "A names several articl",
        "W99 is not a live work",
        "the article has no cla",
        "S99 is not a journal i",
        "Z is not in the dump",
    ]
    assert outcome(method)["W1"] == ("A", "S2", 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("action,pid\nmerge,A", r"row 2, column A \(action\): 'merge' is not one of join"),
        ("action,pid\nlink,A", "row 2 needs a column named work_id"),
        (
            "action;pid;work_id\nlink;A;123",
            r"row 2, column C \(work_id\): '123' is not an id such as W123",
        ),
        ("action,pid,other_pid\njoin,A,B\nseparate,B,A", "row 3 contradicts row 2"),
        ("action,pid,work_id\nlink,A,W1\nlink,B,W1", "row 3 contradicts row 2"),
    ],
)
def test_a_wrong_entry_stops_the_run(text, message):
    with pytest.raises(InputError, match=f"c.csv: {message}"):
        read_corrections(Path(write("c.csv", text)))


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_entries_follow_a_work_that_was_merged_away(db, line_end):
    write_snapshot("s", [work(1, cited=1), work(2, cited=2), work(3, cited=4), work(11)])
    merges = ["id,merge_into_id", "W11,W12", "W12,W1", "W20,W2", "W30,W3", "W40,W41", "W41,W40"]
    write("s/data/jsonl/works/merged_ids.csv.gz", line_end.join(merges))
    entries = ["link,A,,W11", "unlink,B,,W20", "link,C,,W3", "link,A,,W30", "link,A,,W40"]
    dump = [record("A"), record("B", "10.1/w2"), record("C")]
    method = corrected(db, *entries, works="s", dump=dump)
    assert outcome(method) == {
        "W1": ("A", "S1", 1),
        "scielo:B": ("B", None, 0),
        "W3": ("C", "S1", 4),
    }
    finding = check_corrections(db, method.corrections, method.links, method.identities)
    assert [row["problem"][:3] for row in finding.examples] == ["W30", "W40"]


def test_articles_and_works_that_share_a_title_give_few_review_rows_each(db):
    dump = [record(f"P{n}", None, [LOST], collection=f"c{n}") for n in range(20)]
    method = Method(db, [work(n, title=LOST) for n in range(20)], dump, strategies=["doi"])
    assert db.count(method.unmatched) == 20
    assert db.count(link_review(db, method.links, method.live, method.settings)) == 20 * 3


def test_same_journal_joins_two_sources_under_the_lower_id(db):
    works = [work(1, journal=8), work(2, journal=7), work(3, journal=9)]
    text = "action,journal_id,other_journal_id\nsame_journal,S8,S7\nsame journal,S9,S2"
    method = Method(db, works, corrections=write("c.csv", text))
    rows = by("journal_id", method.metrics())
    assert {
        id_: pick(r, "journal_publications_count", "journal_issns") for id_, r in rows.items()
    } == {
        "S7": (2, ["0000-0007", "0000-0008"]),
        "S9": (1, ["0000-0009"]),
    }
    assert by("source_id", method.identities)["S8"]["rule"] == "correction"
    finding = check_corrections(db, method.corrections, method.links, method.identities)
    assert [row["problem"] for row in finding.examples] == ["S2 is not a journal in the snapshot"]


def test_the_real_desacatos_becomes_one_journal(db, real_data):
    text = "action,pid,other_pid,work_id,journal_id\nsame_journal,S4306507781,S4306507780"
    for corrections, journals in ((None, 2), (write("c.csv", text), 1)):
        known = by(
            "source_id", Method(db, real_data / "openalex", corrections=corrections).identities
        )
        assert len({known[f"S430650778{n}"]["journal_id"] for n in (0, 1)}) == journals


@pytest.mark.slow
def test_an_accepted_row_leaves_the_review_and_nothing_else_changes():
    titles = {n: f"A long and telling title about dengue, number {n}" for n in (1, 2, 3)}
    snapshot = write_snapshot("s", [work(n, title=title) for n, title in titles.items()])
    dump = write("d.jsonl", [record(f"P{n}", titles=[title]) for n, title in titles.items()])
    oca(*small_run("home", snapshot, "--scielo", dump))
    first, second, third = catalog("home", "FROM link_review ORDER BY pid")
    lines = [f"accept,,,{first['review_id']}", "accept,p2,W2,", "accept,P3,W1,"]
    corrections = write("c.csv", "\n".join(["action,pid,work_id,review_id", *lines]))
    said = oca(*small_run("home", snapshot, "--scielo", dump, "--corrections", corrections)).out
    assert second["pid"] == "P2:scl"
    assert catalog("home", "FROM link_review") == [third]
    assert "2 of 3 applied" in said
    assert "row 4: link_review has no such row" in said
    assert "1 built" in said
