from itertools import permutations

import pytest

from oca_assets.imports.matching import pairs
from oca_assets.imports.matching.groups import group_records
from oca_assets_tests.imports.matching.records import NOWHERE, grouped, paper, people


def test_a_bare_record_does_not_bridge_two_works_in_any_order():
    records = [
        paper("wos:paper"),
        paper("scopus:paper"),
        paper("wos:abstract", journal="Snow Meeting Abstracts", volume="2", pages="S4"),
        paper("ris:bare", **NOWHERE),
    ]
    (groups,) = {str(grouped(order)) for order in permutations(records)}
    assert groups == str([["ris:bare", "wos:abstract"], ["scopus:paper", "wos:paper"]])
    assert len(group_records(records, {}).doubts) == 1


def test_a_title_that_recurs_in_a_journal_is_generic():
    column = {"title": "News from the society and its working groups", "authors": ()}
    column |= {"volume": None, "issue": None, "pages": None}
    twice = [paper("wos:1", **column), paper("wos:2", **column)]
    assert len(grouped(twice)) == 1
    earlier = [paper(f"wos:{year}", **column, year=year) for year in (2015, 2019)]
    assert len(grouped(twice + earlier)) == 4
    numbered = [paper(f"wos:n{n}", **column, doi=f"10.5555/{n}") for n in range(4)]
    assert len(grouped(twice + numbered)) == 6
    assert group_records(numbered, {}).doubts == []


def test_records_kept_apart_are_not_joined_through_a_third():
    records = [paper("wos:1"), paper("scopus:2"), paper("ris:3")]
    groups = grouped(records, {("scopus:2", "wos:1"): False})
    assert len(groups) == 2
    assert not any({"scopus:2", "wos:1"} <= set(group) for group in groups)


@pytest.mark.parametrize("shared", [{"title": "Editorial"}, {"doi": "10.5555/supplement"}])
def test_a_crowd_costs_a_few_comparisons_each_and_keeps_its_duplicates(shared, monkeypatch):
    compared, judge = [], pairs.judge
    monkeypatch.setattr(pairs, "judge", lambda a, b: compared.append(1) or judge(a, b))

    def copy(source, n):
        name = "".join("bcdfghjklm"[int(digit)] * 2 for digit in f"{n:03d}")
        own = {"title": f"{name} of {n} rivers", "authors": people(f"{name}, A."), "pages": f"{n}"}
        return paper(f"{source}:{n}", **own | shared)

    numbers = range(2, 502)
    records = [copy(source, n) for source in ("wos", "scopus") for n in numbers]
    assert grouped(records) == sorted([f"scopus:{n}", f"wos:{n}"] for n in numbers)
    assert len(compared) < 40 * len(records)
