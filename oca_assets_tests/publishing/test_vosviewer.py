"""The export of the citation graph and of the collaborations."""

import csv
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from oca_assets.publishing.vosviewer.export import write_network
from oca_assets.publishing.vosviewer.networks import Network
from oca_assets_tests.support.commands import catalog, oca


def read_network(folder, name, key):
    """The items by their `key` column, and the strength of each pair of them."""
    with Path(folder, f"vosviewer_{name}_map.txt").open(encoding="utf-8") as file:
        items = {row["id"]: row for row in csv.DictReader(file, delimiter="\t")}
    lines = Path(folder, f"vosviewer_{name}_network.txt").read_text().splitlines()
    pairs = {
        frozenset((items[one][key], items[other][key])): int(strength)
        for one, other, strength in map(str.split, lines)
    }
    assert len(pairs) == len(lines)
    return {item[key]: item for item in items.values()}, pairs


def test_the_networks_have_the_links_and_shared_outputs_of_the_chosen_years(demo):
    years = ("--start-year", 2023, "--end-year", 2024, "--level", "domain")
    oca("export", "--home", demo, "--out", "out", "--format=vosviewer", "--format=csv", *years)

    journals, found = read_network("out", "journals", "url")
    links = catalog(demo, "FROM citation_links WHERE citing_year IN (2023, 2024)")
    ends = [(link["citing_journal_id"], link["cited_journal_id"]) for link in links]
    assert found == Counter(frozenset(pair) for pair in ends if all(pair) and len(set(pair)) == 2)
    with Path("out/journal_indicators.csv").open() as file:
        exported = list(csv.DictReader(file))
    assert {row["citing_year"] for row in exported} == {"2023", "2024"}
    for row in (row for row in exported if row["citing_year"] == "2024" and row["impact_2y"]):
        if item := journals.get(row["journal_id"]):
            assert float(item["score<impact_2y 2024>"]) == round(float(row["impact_2y"]), 4)

    countries = defaultdict(list)
    for row in catalog(demo, "FROM output_entities WHERE entity_type = 'country'"):
        if row["publication_year"] in (2023, 2024):
            countries[row["output_id"]].append(row["entity_name"])
    items, found = read_network("out", "countries", "label")
    assert found == Counter(
        frozenset(pair) for names in countries.values() for pair in combinations(names, 2)
    )
    assert {name: int(item["weight<Outputs>"]) for name, item in items.items()} == Counter(
        name for names in countries.values() for name in names
    )

    assert Path("out/journal_graph_scores_domain.csv").exists()
    assert not [path for path in Path("out").iterdir() if "pattern" in path.name]


def test_a_small_map_keeps_scielos_journals_first(demo):
    said = oca(
        "export", "--home", demo, "--out", ".", "--format", "vosviewer", "--max-items", 8
    ).err

    journals, pairs = read_network(".", "journals", "url")
    in_scielo = catalog(demo, "SELECT DISTINCT journal_id FROM metrics WHERE is_scielo = 1")
    assert len(journals) == 8
    assert journals.keys() <= {row["journal_id"] for row in in_scielo}
    assert len(pairs) == 28
    assert "more journals are left out" in said
    assert not Path("datapackage.json").exists()


def test_any_name_is_one_cell_of_text(db, tmp_path):
    names = ["Ciência, saúde", "a; b", 'The "Lancet"', "two\tcells\nand lines", "=1+1", None]
    types = {"item": "VARCHAR", "priority": "INTEGER", "label": "VARCHAR", "url": "VARCHAR"}
    items = db.from_records(
        ({"item": f"S{n}", "priority": -n, "label": name} for n, name in enumerate(names)), types
    ).select('*, NULL::DOUBLE AS "score<x>"')
    pairs = db.sql("SELECT 'S0' AS item, 'S1' AS other, 2 AS strength")

    write_network(db, Network("journals", items, pairs, is_directed=True), 10, tmp_path, tmp_path)

    assert (tmp_path / "vosviewer_journals_map.txt").read_text("utf-8").splitlines() == [
        "id\tlabel\turl\tscore<x>",
        '1\t"Ciência, saúde"\t\tNaN',
        '2\t"a; b"\t\tNaN',
        "3\tThe 'Lancet'\t\tNaN",
        "4\ttwo cells and lines\t\tNaN",
        "5\t'=1+1\t\tNaN",
        "6\tS5\t\tNaN",
    ]


def test_a_home_without_networks_says_how_to_get_them(built_once):
    export = ("export", "--home", built_once / "home", "--out", "out")

    assert "--citations or --observatory" in oca(*export, "--format", "vosviewer", status=1).err
    assert "--format vosviewer" in oca(*export, "--max-items", 9, status=1).err
    assert not Path("out").exists()
