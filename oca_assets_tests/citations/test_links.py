"""Links, their accounts and the flows, against the rule in plain Python."""

import random
from collections import Counter
from unittest.mock import Mock

import pytest

from oca_assets.citations.checks import check_key_by_bucket, check_recount
from oca_assets.schema.citations import CITATION_LINKS
from oca_assets_tests.support.graph import Graph, citing
from oca_assets_tests.support.inputs import (
    URL,
    record,
    source,
    topic,
    work,
    write,
    write_parquet,
    write_snapshot,
)
from oca_assets_tests.support.method import Method, by, pick


def pairs(graph):
    rows = graph.citation_links.select("citing_number, cited_number, references_count").fetchall()
    return {(one, other): count for one, other, count in rows}


def dropped(graph):
    return {why: count for why, count in graph.loaded_links.filtered.items() if count}


def bilingual(pid, first, second, **more):
    return record(pid, f"10.1/w{first}", v337=[{"l": "pt", "d": f"10.1/w{second}"}], **more)


def test_every_reference_is_a_link_or_has_its_reason(db):
    works = [
        citing(1, 3, 4, 2),  # 1 and 2 are one article, and so are 3 and 4
        citing(2, 3, 5),
        citing(3, year=2019, journal=2),
        citing(4, year=2018, journal=3),
        citing(5, 5, 6, 7, 8, 99, 4285719527, 1, 1, journal=None),
        citing(6, 1, 1, 99, type="dataset"),
        citing(7, 1, is_paratext=True),
        citing(8, 1, 2, is_xpac=True),
        work(9, type="review", referenced_works=["w4", f"{URL}A4", "", None, f"{URL}W1e0", 4]),
        citing(9, 1, 2, 5, updated_date="2025-01-01"),
        citing(10, 9, year=None, type=None),
    ]
    graph = Graph(db, works, [bilingual("A", 1, 2), bilingual("B", 3, 4, year=2019, journal=2)])
    assert pairs(graph) == {(1, 3): 3, (1, 5): 1, (5, 6): 1, (5, 1): 1, (9, 3): 1, (10, 9): 1}
    assert dropped(graph) == {
        "from_no_output": 3,
        "from_dataset": 3,
        "not_a_work_id": 5,
        "listed_twice": 1,
        "to_no_output": 4,
        "to_itself": 2,
        "same_link": 2,
    }
    assert graph.loaded_links.read == 26
    link = by("citing_id", graph.citation_links.filter("cited_number = 3"))["W9"]
    ends = ("cited_id", "cited_year", "cited_journal_id", "citing_journal_id", "citing_is_citable")
    assert pick(link, *ends) == ("W3", 2019, "S2", "S1", True)


def test_a_node_stands_for_all_its_versions(db):
    namesake = {"source": source(1) | {"id": f"{URL}S8"}}
    works = [
        work(1, cited=2, primary_topic=None),
        work(2, cited=3, primary_topic=topic(field=27)),
        work(4, cited=1, doi="10.1/copy", title="One title", type="editorial"),
        work(3, cited=4, doi="10.1/copy", title="One Title.", journal=2),
        work(5, primary_location=namesake, locations=[namesake], type="letter"),
    ]
    nodes = by("output_id", Graph(db, works, [bilingual("A", 1, 2)]).nodes)
    columns = ("other_work_numbers", "citations_total", "field_number", "journal_id", "is_citable")
    assert {name: pick(node, *columns) for name, node in nodes.items()} == {
        "W1": ([2], 5, 27, "S1", True),
        "W3": ([4], 5, 1, "S2", True),
        "W5": (None, 0, 1, "S1", False),
    }


def test_a_random_graph_in_many_shares_has_the_links_and_flows_of_the_rule(db, budget):
    rng = random.Random(14)
    numbers = sorted(rng.sample(range(1, 10**10), 150))
    lead = {n: numbers[at - at % 2] if at < 60 else n for at, n in enumerate(numbers)}
    facts = {
        n: {
            "year": rng.randrange(2018, 2022),
            "journal": rng.choice([1, 2, 3] if n in numbers[:60] else [1, 2, 3, None]),
            "type": rng.choice(["article"] * 4 + ["dataset", "letter"] * (n in numbers[60:])),
        }
        for n in sorted(set(lead.values()))
    }
    lists = {n: rng.sample([*numbers, 0], rng.randrange(30)) for n in numbers}
    works = [citing(n, *lists[n], **facts[lead[n]]) for n in rng.sample(numbers, len(numbers))]
    dump = [
        bilingual(
            f"P{n}", lead[n], n, year=facts[lead[n]]["year"], journal=facts[lead[n]]["journal"]
        )
        for n in numbers[1:60:2]
    ]
    snapshot = write_snapshot("openalex", *(works[part::4] for part in range(4)))
    budget(60_000)
    graph = Graph(db, snapshot, dump)

    expected = Counter(
        (lead[n], lead[cited])
        for n in numbers
        for cited in lists[n]
        if cited in lead and lead[cited] != lead[n] and facts[lead[n]]["type"] != "dataset"
    )
    assert pairs(graph) == expected
    assert max(expected.values()) > 2
    assert len(graph.loaded_links.row_files) > 2
    read = sum(map(len, lists.values()))
    assert graph.loaded_links.read == read == len(expected) + sum(dropped(graph).values())

    flows, to_citable = Counter(), Counter()
    for one, other in ((facts[a], facts[b]) for a, b in expected):
        if one["journal"] and other["journal"]:
            key = (
                f"{URL}S{one['journal']}",
                f"{URL}S{other['journal']}",
                one["year"],
                other["year"],
            )
            flows[key] += 1
            to_citable[key] += other["type"] == "article"
    found = graph.flows.select("* EXCLUDE bucket").fetchall()
    assert sorted(found) == sorted((*key, count, to_citable[key]) for key, count in flows.items())


def test_parquet_has_the_same_references_and_a_file_without_any_is_named(db):
    write_parquet("works/a.parquet", [citing(1, 2, 3), citing(2)])
    write("works/b.jsonl", [work(3)])
    graph = Graph(db, "works")
    assert pairs(graph) == {(1, 2): 1, (1, 3): 1}
    (warning,) = (text for text in graph.scan.warnings if "referenced_works" in text)
    assert "b.jsonl" in warning


def test_references_of_the_wrong_shape_cost_no_work(db):
    works = [work(1, referenced_works="W2"), work(2, referenced_works={"W1": 1}), citing(3, 1)]
    graph = Graph(db, works)
    assert db.count(graph.scanned) == db.count(Method(db, works).scanned) == 3
    assert pairs(graph) == {(3, 1): 1}


def test_copies_that_differ_only_in_references_give_the_same_links_in_any_order(db):
    copies = [citing(1, 2), citing(1, 3)]
    found = [pairs(Graph(db, [*order, work(2), work(3)])) for order in (copies, copies[::-1])]
    assert found[0] == found[1]


@pytest.fixture
def two_references(db):
    return Graph(db, [work(1), work(2), citing(3, 1, 2)], [bilingual("A", 1, 2)])


def test_the_recount_fails_under_half_of_the_stated_citations(db, two_references):
    def recount(stated):
        nodes = db.sql("SELECT {{ stated }} AS citations_total", stated=stated)
        return check_recount(db, two_references.citation_links, nodes, Mock(accounts=Mock(read=2)))

    assert [recount(stated).blocks for stated in (0, 2, 4, 5)] == [False, False, False, True]
    assert "(40.0%)" in recount(5).summary
    assert "needs a whole release" in recount(5).summary


def test_a_repeated_link_is_found_in_any_shard(db, budget):
    budget(210)
    for cited in (0, 500, 1020):
        links = db.sql(
            "SELECT 1 AS citing_number, n AS cited_number, n AS bucket"
            " FROM unnest([0, 500, 1020, {{ cited }}]) AS cited(n)",
            cited=cited,
        )
        assert not check_key_by_bucket(db, CITATION_LINKS, links).passed
