import csv
import math
from collections import defaultdict

import numpy as np
import pytest
from scipy.sparse import csr_array

from oca_assets.citations.measures.checks import check_pattern_links
from oca_assets.citations.measures.groups import unusual_groups
from oca_assets.core.database import records
from oca_assets_tests.support.citation_measures import Measures, World, number
from oca_assets_tests.support.commands import catalog
from oca_assets_tests.support.method import pick


def test_the_groups_in_the_network_of_cidres_authors(real_data):
    def columns(name, *wanted):
        with (real_data / "entities" / name).open() as file:
            rows = list(csv.DictReader(file))
        return [np.array([int(float(row[column])) for row in rows]) for column in wanted]

    citing, cited, links = columns("cidre_edges.csv", "src", "trg", "weight")
    (communities,) = columns("cidre_nodes.csv", "group_id")

    edges = unusual_groups(csr_array((links.astype(float), (citing, cited))), communities)

    groups = defaultdict(lambda: ({}, {}))
    for edge in edges.to_pylist():
        for role, members in zip(
            ("donor", "recipient"), groups[edge["group_links_2y"]], strict=True
        ):
            members[edge[role]] = round(edge[f"{role}_score"], 4)
    assert groups == {
        127: ({6: 0.2419, 17: 0.2672}, {8: 0.2825, 21: 0.1954, 42: 0.1579}),
        134: ({7: 0.2119, 20: 0.2353}, {39: 0.2252, 49: 0.2103}),
        224: ({16: 0.3028, 28: 0.2371}, {24: 0.2103, 51: 0.2296, 55: 0.2848}),
        97: ({56: 0.1654, 70: 0.1835}, {63: 0.2966, 99: 0.2571}),
    }


def even_network(size, **extra):
    """Every journal cites every journal twice, and `extra` says who cites more: `j0_1=30`."""
    links = np.full((size, size), 2.0)
    for pair, count in extra.items():
        links[tuple(map(int, pair[1:].split("_")))] += count
    return links


def edges_of(links, communities=None):
    communities = np.array(communities or [0] * len(links))
    found = unusual_groups(csr_array(links), communities).to_pylist()
    return {(edge["donor"], edge["recipient"]): edge for edge in found}


def test_a_group_has_more_than_50_links_within():
    assert edges_of(even_network(30, j0_1=46)) == {}
    assert edges_of(even_network(30, j0_1=47))[0, 1]["group_links_2y"] == 51


def test_dropping_a_journal_lowers_the_scores_of_the_others():
    # 2 gives a tenth of its links to each of 3 and 4, who are too large to notice. Once they are
    # dropped it gives the group nothing, but it stays as a recipient.
    links = even_network(60, j1_2=90, j2_3=15, j2_4=15, j3_3=60, j4_4=60)
    assert edges_of(links).keys() == {(1, 2)}
    # Were they small, they would stay, and so would its links to them.
    assert edges_of(even_network(60, j1_2=90, j2_3=25, j2_4=25)).keys() == {(1, 2), (2, 3), (2, 4)}


def test_a_ring_is_found_but_not_a_small_field(db):
    ring, field = [(1, 2), (2, 3), (3, 1)], [(11, 11), (11, 12), (12, 11), (12, 12)]
    world = World()
    cited = {j: [world.add(j, 2022, topic=1 + (j > 10)) for _ in range(8)] for j in range(1, 13)}
    for journal in cited:
        more = [b for a, b in ring + field if a == journal]
        for n in range(5):
            usual = [outputs[0] for j, outputs in cited.items() if n < 2]
            unusual = (output for j in more for output in cited[j][1:])
            world.add(journal, 2024, *usual, *unusual, topic=1 + (journal > 10))
    graph = Measures(db, world.outputs)

    patterns = graph.patterns()

    rows = records(patterns.filter("pattern = 'group'").order("donor_journal_id"))
    assert [
        (number(r["donor_journal_id"]), number(r["recipient_journal_id"])) for r in rows
    ] == ring
    # Each member gives and gets 24 + 35 links, of its field's 345. 305 stay within that field.
    for row in rows:
        assert pick(row, "citing_year", "group_number", "links_2y") == (2024, 1, 37)
        assert row["group_links_2y"] == 3 * (37 + 2)
        assert math.isclose(row["expected_links_2y"], 305 * (59 / 345) ** 2)
        assert (row["donor_score"], row["recipient_score"]) == pytest.approx((37 / 59, 37 / 59))
    assert check_pattern_links(db, patterns, graph.flows).passed
    wrong = patterns.select("* REPLACE (links_2y + 1 AS links_2y)")
    assert not check_pattern_links(db, wrong, graph.flows).passed


def test_a_pair_needs_both_shares_and_the_minimum_count(db):
    # For each recipient: the donor, its recent and its older links, and those from no journal.
    cases = {
        1: (9, 12, 3, 68),
        2: (9, 12, 3, 69),
        3: (9, 12, 4, 68),
        4: (9, 11, 0, 0),
        5: (5, 12, 0, 0),
    }
    world = World()
    books = [world.add(None, 2024, type="book") for _ in range(69)]
    for journal, (donor, recent, older, outside) in cases.items():
        article, old = world.add(journal, 2023), world.add(journal, 2010)
        editorial = world.add(journal, 2023, type="editorial")
        for n in range(recent):
            world.add(donor, 2024, article, editorial, *([old] if n < older else []))
        for book in books[:outside]:
            book.cite(article)

    (row,) = records(Measures(db, world.outputs).patterns(min_links=12))

    assert pick(row, "pattern", "donor_journal_id", "recipient_journal_title") == (
        "pair",
        "S9",
        "Journal 1",
    )
    assert pick(row, "links_2y", "impact_share_pct", "recent_share_pct") == (12, 15, 80)


def test_the_demo_has_its_planted_ring_and_no_other_pattern(demo):
    rows = catalog(demo, "FROM citation_patterns")

    ends = {row[end] for row in rows for end in ("donor_journal_id", "recipient_journal_id")}
    assert set(map(number, ends)) == {9900005, 9900015, 9900025}
    assert {pick(row, "citing_year", "pattern", "group_number") for row in rows} == {
        (2024, "pair", None),
        (2024, "group", 1),
    }
