"""Which types and labels count, and what a retraction does, in the rows and in the graph."""

import pytest

from oca_assets.core.database import records
from oca_assets.sources.openalex.checks import check_known_types
from oca_assets_tests.support.graph import Graph, citing
from oca_assets_tests.support.inputs import record, work, write, write_snapshot
from oca_assets_tests.support.method import Method, by

TYPES = ("article", "review", "data-paper", "software-paper", "editorial", "letter", "preprint")


def counted(method):
    return set(by("work_id", method.merged.filter("journal_id IS NOT NULL")))


def citable(graph):
    return {
        f"W{n}" for (n,) in graph.nodes.filter("is_citable = 1").select("output_number").fetchall()
    }


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"W0", "W1", "W2", "W3"}),
        ({"counted_types": "article,letter", "exclude_retracted": False}, {"W0", "W5", "W7", "W8"}),
    ],
)
def test_the_rows_and_the_graph_count_the_same_works(db, settings, expected):
    works = [citing(n, type=kind) for n, kind in enumerate(TYPES)]
    # Only the article's second version is marked.
    works += [citing(7, is_retracted=True), citing(8), citing(9, is_retracted=True)]
    dump = [record("A", "10.1/w8", v337=[{"l": "pt", "d": "10.1/w9"}])]
    graph = Graph(db, works, dump, **settings)
    assert counted(graph) == citable(graph) == expected


def test_a_type_that_is_not_known_is_named_if_journals_have_it(db):
    works = [
        work(1),
        work(2, type="protocol"),
        work(3, type="protocol"),
        work(4, journal=None, type="blog"),
    ]
    found = check_known_types(db, Method(db, works).scanned)
    assert (found.passed, found.is_warning) == (False, True)
    assert found.summary.endswith(": protocol (2)")
    assert check_known_types(db, Method(db, works[::3]).scanned).passed


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("obituary", "other"),
        ("Books received", "other"),
        ("referee-report", "peer-review"),
        ("aggregated-review-documents", "peer-review"),
        ("expression-of-concern", "retraction"),
        ("reply", "letter"),
        ("review-article", None),
        ("case-report", None),
        ("data-article", None),
    ],
)
def test_scielos_named_types(db, label, kind):
    for dump in (
        record("A", "10.1/w1", v71=label),
        record("A", "10.1/w1") | {"document_type": label},
    ):
        (link,) = records(Method(db, [work(1)], [dump]).links)
        assert (link["non_research_type"], link["reason"]) == (kind, kind and "not_countable")


@pytest.mark.parametrize(("early", "final", "rows"), [("oa", "ed", set()), ("ed", "oa", {"W1"})])
def test_a_replaced_record_has_no_say_in_the_type(db, early, final, rows):
    dump = [record("A", "10.1/w1", v71=early), record("B", "10.1/w1", v71=final, v881="A")]
    assert counted(Method(db, [work(1)], dump)) == rows


def test_a_reference_follows_a_chain_of_merges_to_the_survivors_output(db):
    works = [citing(1), citing(2), citing(3, 9), citing(4, 8, 1), citing(5, 7), citing(6, 20)]
    snapshot = write_snapshot("s", works)
    merges = ["W9,W2", "W8,W9", "W7,W5", "W20,W21", "W21,W20"]
    write("s/data/jsonl/works/merged_ids.csv.gz", "\n".join(["id,merge_into_id", *merges]))
    graph = Graph(db, snapshot, [record("A", "10.1/w1", v337=[{"l": "pt", "d": "10.1/w2"}])])
    links = graph.citation_links.select("citing_number, cited_number, references_count")
    assert sorted(links.fetchall()) == [(3, 1, 1), (4, 1, 2)]
    dropped = {why: count for why, count in graph.loaded_links.filtered.items() if count}
    assert dropped == {"same_link": 1, "to_itself": 1, "to_no_output": 1}
