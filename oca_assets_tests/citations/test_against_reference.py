"""The links and every measure, against their plain version on random graphs."""

from collections import Counter

import pytest

from oca_assets.core.database import records
from oca_assets_tests.support import citations_reference as reference
from oca_assets_tests.support.citation_measures import Measures, by_journal


@pytest.mark.parametrize(("seed", "at_once"), [(1, 10**6), (2, 700)])
def test_links_and_measures_are_those_of_the_plain_version(db, budget, seed, at_once):
    budget(100 * at_once)
    outputs = reference.random_outputs(seed)
    graph = Measures(db, outputs)

    links = reference.links_of(outputs)
    assert any(a.is_scielo and b.is_scielo and count > 2 for (a, b), count in links.items())
    found = graph.citation_links.select("citing_number, cited_number, references_count").fetchall()
    assert Counter(found) == Counter((a.works[0], b.works[0], n) for (a, b), n in links.items())

    _assert_same(
        by_journal(graph.indicators, "citing_year"), reference.indicators_of(outputs, 2026)
    )

    for level, category_of in (("topic", int), ("field", reference.field_of)):
        expected = reference.graph_scores_of(outputs, category_of)
        _assert_same(
            by_journal(graph.graph_scores[level], "publication_year"),
            {unit: row for unit, row in expected.items() if unit[1] in graph.settings.years},
        )


def _assert_same(found, expected):
    assert found.keys() == expected.keys()
    for unit, row in expected.items():
        assert {name: found[unit][name] for name in row} == pytest.approx(row, abs=1e-8), unit
    for name in row:
        assert len({row[name] for row in expected.values()}) > 3, f"{name} hardly varies"


def test_the_shards_change_no_digit(db, budget):
    outputs = reference.random_outputs(4, count=90)
    whole, in_shards = Measures(db, outputs), Measures(db, outputs[::-1])
    assert len(whole.indicators)
    budget(20_000)

    assert records(whole.indicators.order("ALL")) == records(in_shards.indicators.order("ALL"))
