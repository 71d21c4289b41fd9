from collections import Counter

import pytest

import oca_assets
from oca_assets_tests.support.commands import catalog, oca
from oca_assets_tests.support.inputs import URL

JOURNAL = f"{URL}S9900008"


@pytest.fixture(scope="module")
def links(demo):
    rows = catalog(demo, f"FROM citation_links WHERE cited_journal_id = '{JOURNAL}'")
    for row in rows:
        row["counts"] = row["cited_is_citable"] and row["citing_year"] - row["cited_year"] in (1, 2)
    return rows


def test_who_cites_a_journal_over_two_years(demo, links):
    links = [link for link in links if link["citing_year"] in (2025, 2026)]
    countries = catalog(demo, "FROM output_entities WHERE entity_type = 'country'")
    by_output = Counter(link["citing_id"] for link in links)
    by_country = Counter()
    for row in countries:
        by_country[row["entity_id"]] += by_output[row["output_id"]]
    by_journal = Counter(link["citing_journal_id"] for link in links)

    with oca_assets.open_home(demo) as home:
        found = home.explain(JOURNAL, years="2025-2026").citations
        assert home.explain(JOURNAL, 2025, quick=True).citations is None

    assert found.links == len(links)
    assert found.links_from_no_journal == by_journal.pop(None) > 0
    assert [(each.id, each.links) for each in found.journals] == sorted(
        by_journal.items(), key=lambda each: (-each[1], each[0])
    )
    assert {each.id: each.links_2y for each in found.journals if each.links_2y} == Counter(
        link["citing_journal_id"] for link in links if link["counts"] and link["citing_journal_id"]
    )
    assert {each.id: each.links for each in found.countries} == +by_country
    assert [(each.impact_2y.agrees, each.is_provisional) for each in found.impacts] == [
        (True, False),
        (True, True),
    ]


def test_the_command_lists_every_link_behind_impact_2y(demo, links):
    expected = [link for link in links if link["citing_year"] == 2023 and link["counts"]]

    text = oca("explain", JOURNAL, "--year", 2023, "--home", demo, "--all").out

    before, _, listing = text.partition("The links behind impact_2y")
    cells = [line.split() for line in listing.splitlines()[3:]]
    assert sorted((URL + row[0], URL + row[-3], int(row[-1])) for row in cells) == sorted(
        (link["citing_id"], link["cited_id"], link["references_count"]) for link in expected
    )
    assert f"  2023  {len(expected):,} links / " in before
    assert "Who cites it in 2023" in before
    assert "BUT" not in text
