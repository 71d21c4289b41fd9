"""The published examples of the indicators' models, and the checks."""

import pytest

from oca_assets.citations.measures import checks
from oca_assets_tests.support.citation_measures import Measures, World, by_journal
from oca_assets_tests.support.citations_reference import Output, random_outputs


def indicators(db, world, year=2024):
    rows = by_journal(Measures(db, world.outputs).indicators, "citing_year")
    return {journal: row for (journal, of_year), row in rows.items() if of_year == year}


def test_the_six_journals_of_west_and_bergstrom(db):
    cited_by = [
        [1, 0, 2, 0, 4, 3],
        [3, 0, 1, 1, 0, 0],
        [2, 0, 4, 0, 1, 0],
        [0, 0, 1, 0, 0, 1],
        [8, 0, 3, 0, 5, 2],
        [0, 0, 0, 0, 0, 0],
    ]
    world = World()
    for cited, (size, counts) in enumerate(zip([3, 2, 5, 1, 2, 1], cited_by, strict=True), 1):
        first, *_ = (world.add(cited, 2019 + n) for n in range(size))
        for citing, count in enumerate(counts, 1):
            for _ in range(count):
                world.add(citing, 2024, first)

    rows = [row for _, row in sorted(indicators(db, world).items())]

    # The published iteration stops earlier, which moves the fourth decimal by 1.
    assert [row["network_share_pct"] for row in rows] == pytest.approx(
        [34.0510, 17.2037, 12.1755, 3.6532, 32.9166, 0], abs=2e-4
    )
    assert [row["network_influence"] for row in rows] == pytest.approx(
        [1.5890, 1.2043, 0.3409, 0.5114, 2.3042, 0], abs=1e-4
    )


def test_source_normalised_impact_weighs_each_link_by_its_citing_side(db):
    world = World()
    cited, *_ = (world.add(1, 2022) for _ in range(4))
    others = [world.add(2, 2021) for _ in range(9)]
    # Journal, its outputs of 2024 with and without an active link, and the first one's links.
    citing = [(3, 1, 0, 10), (4, 4, 1, 5), (5, 1, 1, 2), (6, 1, 5, 1), (7, 1, 0, 1)]
    for journal, active, idle, r in citing:
        world.add(journal, 2024, cited, *others[: r - 1])
        for n in range(1, active + idle):
            world.add(journal, 2024, *(others[:1] if n < active else ()))
        for year in (2021, 2023) if journal == 7 else (2021, 2022, 2023):
            world.add(journal, year)

    # 6 has a p of 1/6 and 7 skipped a year, which leaves 3 / 4 · (1/10 + 1/4 + 1/1).
    assert indicators(db, world)[1]["source_normalised_impact"] == pytest.approx(1.0125)


def test_h5_index_has_a_window_and_a_cut_off(db):
    world = World()
    for journal, counts in enumerate([(17, 9, 6, 3, 2), (22, 18, 11, 9, 3, 2)], 1):
        cited = {world.add(journal, 2020): count for count in counts}
        for n in range(22):
            world.add(None, 2024, *(output for output, count in cited.items() if n < count))

    rows = by_journal(Measures(db, world.outputs).indicators, "citing_year")

    assert [[rows[j, year]["h5_index"] for j in (1, 2)] for year in (2023, 2024, 2025)] == [
        [0, 0],
        [3, 4],
        [0, 0],
    ]


def test_a_citation_of_both_languages_counts_once(db):
    article = Output([101, 102], 2022, 1, is_scielo=True)
    bilingual = Output([103, 104], 2024, 1, is_scielo=True)
    bilingual.references = {103: [101, 102], 104: [101]}
    paper = Output([105], 2024, 2, references={105: [101, 102, 106]})
    graph = Measures(db, [article, bilingual, paper, Output([106], 2022, 2)])

    rows = by_journal(graph.indicators, "citing_year")
    scores = by_journal(graph.graph_scores["field"], "publication_year")

    assert (rows[1, 2024]["impact_2y"], rows[1, 2024]["self_citation_pct"]) == (2, 50)
    assert scores[1, 2022]["repeated_citations_pct"] == 60
    assert scores[1, 2022]["mncs_distinct"] == pytest.approx(2 / 1.5)
    assert scores[1, 2022]["mncs_without_self"] == pytest.approx(1 / 0.5)
    assert [rows[1, year]["citing_year_is_complete"] for year in (2025, 2026)] == [1, 0]
    assert (1, 2027) not in rows


def test_a_graph_without_links_has_rows_of_zeros_and_nulls(db):
    graph = Measures(db, [Output([1], 2022, 1)])

    rows = by_journal(graph.indicators, "citing_year")

    names = ("impact_2y", "self_citation_pct", "h5_index", "network_share_pct")
    assert [rows[1, 2022][name] for name in names] == [None, None, 0, None]
    assert [rows[1, 2023][name] for name in names] == [0, None, 0, None]
    assert graph.patterns().fetchall() == []


def test_each_check_fails_on_a_wrong_figure(db):
    graph = Measures(db, random_outputs(5, count=150))
    scores = graph.graph_scores["field"].filter("publication_year = 2020")
    journal_scores = graph.journal_scores.filter("publication_year = 2020")

    def totals(rows):
        return checks.check_indicator_totals(
            db, rows, graph.citation_links, graph.nodes, graph.periods
        )

    def score_totals(rows):
        return checks.check_score_totals(
            db, rows, journal_scores.filter("category_level = 'field'")
        )

    for check, rows, columns in [
        (totals, graph.indicators, ["links_2y", "links_4y", "links_5y"]),
        (
            lambda rows: checks.check_indicator_normalisation(db, rows),
            graph.indicators,
            ["network_share_pct", "network_influence", "source_normalised_impact"],
        ),
        (score_totals, scores, ["journal_publications_count", "references_count"]),
        (
            lambda rows: checks.check_score_means(
                db, rows, graph.merged.join(rows, "publication_year, journal_id", "semi"), "field"
            ),
            scores,
            ["mncs_distinct", "mncs_without_self"],
        ),
    ]:
        assert check(rows).passed
        for column in columns:
            wrong = f"if(journal_id LIKE '%S1', {column} * 0.31, {column}) AS {column}"
            assert not check(rows.select(f"* REPLACE ({wrong})")).passed, column
    assert not totals(graph.indicators.filter("citing_year <> 2022")).passed
    assert not score_totals(scores.filter("journal_id NOT LIKE '%S1'")).passed
