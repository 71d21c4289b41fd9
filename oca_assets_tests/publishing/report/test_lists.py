"""The lists of journals, in a real browser."""

import csv
import re
from datetime import date
from pathlib import Path

import pytest
from playwright.sync_api import expect

from oca_assets.sources.baselines import Label, write_baselines
from oca_assets_tests.publishing.report.reading import column, figure, journal_id, titles
from oca_assets_tests.support.commands import catalog, oca, small_run, value
from oca_assets_tests.support.inputs import cohort, topic, work, write
from oca_assets_tests.support.method import Method

pytestmark = pytest.mark.slow


def test_the_ranking_is_sorted_narrowed_and_drawn(demo, page, visit):
    assert Path(demo.parent, "stdout").read_text().split()[-1] == str(demo / "report/index.html")
    visit()
    # The release is of 2026, so 2023 is the latest year whose two-year window has closed.
    scores = catalog(
        demo,
        "FROM journal_scores WHERE category_level = 'field' AND publication_year = 2023 AND "
        "is_scielo = 1 ORDER BY is_comparable DESC, mncs_all_time DESC",
    )
    expect(titles(page)).to_have_text([row["journal_title"] for row in scores])
    few = [row for row in scores if not row["is_comparable"]]
    ranked = scores[: -len(few)]
    assert few[0]["mncs_all_time"] > ranked[-1]["mncs_all_time"]
    places = [*map(str, range(1, len(ranked) + 1)), *"–" * len(few)]
    expect(column(page, "place")).to_have_text(places)
    expect(column(page, "mncs").first).to_have_text(figure(scores[0], "mncs_all_time"))
    # Every fifth journal of the demo charges fees.
    diamond = ["0.0" if int(row["journal_id"][-2:]) % 5 == 0 else "100.0" for row in scores]
    expect(column(page, "diamond")).to_contain_text(diamond)

    end = float(page.locator("th[data-key=mncs] .axis i").last.inner_text())
    for n, row in enumerate(ranked):
        cell = column(page, "mncs").nth(n)
        axis, drawn = (cell.locator(part).bounding_box() for part in (".interval", ".range"))
        edges = (drawn["x"], drawn["x"] + drawn["width"])
        assert [end * (x - axis["x"]) / axis["width"] for x in edges] == pytest.approx(
            [row["mncs_all_time_lower"], row["mncs_all_time_upper"]], abs=0.03
        )

    page.get_by_role("button", name="Articles", exact=True).click()
    expect(titles(page).first).to_have_text(
        max(scores, key=lambda row: row["journal_publications_count"])["journal_title"]
    )
    page.select_option("#collection", label="Public Health (spa)")
    expect(titles(page)).to_have_count(sum("spa" in row["scielo_collection"] for row in scores))
    page.select_option("#collection", "")
    page.select_option("#country", label="Brazil")
    expect(titles(page)).to_have_count(sum(row["journal_country"] == "Brazil" for row in scores))


def test_the_lists_of_one_year_agree_on_a_journals_collections(page, visit):
    visit("index.html#view=ranking&year=2023&collection=spa")
    expect(titles(page)).not_to_have_count(0)
    ranked = set(titles(page).all_text_contents())
    for view in ("Coverage", "Citation indicators"):
        page.get_by_role("button", name=view, exact=True).click()
        expect(page).to_have_title(re.compile(f"^{view} · (Citing year: )?2023"))
        # OpenAlex lacks journal 21, so it has only coverage.
        assert {t for t in titles(page).all_text_contents() if not t.endswith(" 21")} == ranked


def test_retracted_articles_are_shown(demo, page, visit):
    query = (
        "SELECT count(*) FROM openalex_scan WHERE is_retracted AND type <> 'editorial'"
        " AND journals[1].number = 9900004 AND publication_year BETWEEN {} AND {}"
    )
    in_2021, in_period = (
        value(demo, query.format(*years)) for years in ((2021, 2021), (2020, 2023))
    )
    for view, count in (("ranking", in_2021), ("quartiles", in_period)):
        visit(f"index.html#view={view}&year=2021&search=0000-004X")
        expect(column(page, "retracted").first).to_have_text(str(count))
    titles(page).first.locator("a").click()
    expect(page.locator("#retracted")).to_contain_text(f"2021: {in_2021};")
    expect(page.locator("#retracted")).to_contain_text("The figures leave them out.")
    expect(page.locator(".basis")).to_have_text(["Field · All time"] * 2)


def test_within_a_category(demo, page, visit):
    visit("index.html#level=subfield&category=subfields/9000")
    rows = catalog(
        demo,
        "FROM metrics WHERE category_openalex_id LIKE '%subfields/9000' AND publication_year = "
        "2023 AND is_scielo = 1"
        " ORDER BY cohort_impact_is_comparable DESC, journal_impact_cohort DESC, "
        "journal_id",
    )
    expect(titles(page)).to_have_text([row["journal_title"] for row in rows])
    expect(column(page, "mncs")).to_contain_text(
        [f"{row['journal_impact_cohort']:.2f}" for row in rows]
    )
    expect(page.locator("h1")).to_contain_text(rows[0]["category_id"])


def test_provisional_figures_are_marked_and_not_ranked(page, visit):
    for span, year, is_provisional in [
        ("all_time", 2025, True),
        ("all_time", 2024, True),
        ("all_time", 2023, False),
        ("window_3y", 2023, True),
        ("window_3y", 2022, False),
    ]:
        visit(f"index.html#year={year}&span={span}")
        expect(page.locator("h1")).to_contain_text(re.compile(f"{year} · (All|{span[-2]})"))
        assert page.locator("#notice").is_visible() == is_provisional
        assert {"○" in text for text in column(page, "mncs").all_inner_texts()} == {is_provisional}
        assert (set(column(page, "place").all_inner_texts()) == {"–"}) == is_provisional


@pytest.mark.parametrize("years", ["2022-2023", "2023-2023"])
def test_the_quartiles_are_those_of_oca_evaluate(demo, page, visit, in_portuguese, years):
    oca("evaluate", "--home", demo, "--years", years, "--out", "e.csv")
    with open("e.csv", encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["mncs"]]

    def expected(row):
        scores = {name: float(row[name]) for name in ("mncs", "mncs_lower", "mncs_upper")}
        mncs = figure(scores, "mncs").replace(".", ",")
        if not row["rank"]:
            return row["journal_title"], row["category_id"], [], "–", f"{mncs[:4]} †{mncs[4:]}"
        own, best, worst = (row[f"quartile{end}"] for end in ("", "_best", "_worst"))
        quartiles = [own, *(q for q in "1234" if best <= q <= worst and q != own)] if own else []
        rank = f"{row['rank']} de {row['ranked_journals_count']}"
        return row["journal_title"], row["category_id"], quartiles, rank, mncs

    visit(f"index.html#view=quartiles&period={years}", in_portuguese)
    expect(titles(page)).to_have_count(len(rows))
    keys = ("title", "category", "quartile", "rank", "mncs")
    cells = zip(*(column(page, key).all_text_contents() for key in keys), strict=True)
    shown = [(*row[:2], re.findall(r"Q(\d)", row[2]), *row[3:]) for row in cells]
    assert sorted(shown) == sorted(map(expected, rows))
    assert any("pode ser" in text for text in column(page, "quartile").all_text_contents())


def test_quartiles_start_with_four_settled_years_and_mark_an_open_window(page, visit):
    visit("index.html#view=quartiles")
    expect(page.locator("h1")).to_have_text("2020–2023 · All time · Field")
    expect(page.locator("#notice")).to_be_hidden()
    page.select_option("#span", "window_5y")
    expect(page.locator("#notice")).to_contain_text("2021–2023: The citation window is not")
    expect(column(page, "quartile").first).to_contain_text("○")


def test_citation_indicators(demo, page, visit):
    visit("index.html#view=citations")
    rows = catalog(
        demo,
        "FROM journal_indicators SEMI JOIN (FROM journal_scores WHERE is_scielo = 1) USING "
        "(journal_id) WHERE citing_year = 2025 ORDER BY impact_2y IS NULL, citable_outputs_2y < 12,"
        " impact_2y DESC, journal_id",
    )
    expect(titles(page)).to_have_text([row["journal_title"] for row in rows])
    expect(column(page, "h5_index")).to_have_text(
        [f"{row['h5_index']}{' †' * (row['citable_outputs_2y'] < 12)}" for row in rows]
    )
    for key in ("impact_2y", "impact_2y_without_self", "impact_5y", "network_influence"):
        expect(column(page, key).first).to_have_text(f"{rows[0][key]:.2f}")
    expect(page.get_by_label("Citing year")).to_have_value("2025")
    page.select_option("#year", "2026")
    expect(page.locator("#notice")).to_contain_text("The citing year is not complete")


def test_coverage_has_a_row_for_each_journal_with_the_worst_first(demo, page, visit):
    parts = catalog(demo, "FROM coverage WHERE publication_year = 2025 ORDER BY journal_key")
    keys = list(dict.fromkeys(row["journal_key"] for row in parts))
    assert len(parts) > len(keys)

    def total(key, name):
        return sum(row[name] for row in parts if row["journal_key"] == key)

    found = {key: 100 * total(key, "found_count") / total(key, "articles_count") for key in keys}
    keys.sort(key=lambda key: (total(key, "articles_count") < 12, found[key]))
    page.set_viewport_size({"width": 360, "height": 740})
    visit("index.html#view=coverage&year=2025")
    expect(column(page, "found")).to_contain_text([f"{found[key]:.1f}" for key in keys])
    expect(column(page, "articles")).to_have_text([str(total(k, "articles_count")) for k in keys])
    expect(column(page, "not_in_openalex").first).to_be_in_viewport()
    for term in page.locator("#table th[scope=col]").all_text_contents()[2:]:
        expect(page.locator("#terms dt").get_by_text(term.strip(), exact=True)).to_be_visible()

    poorly_covered = journal_id(24)
    titles(page).nth(keys.index(poorly_covered)).locator("a").click()
    shown = page.locator("#coverage tr:has-text('2025') [data-key=found]")
    expect(shown).to_have_text(f"{found[poorly_covered]:.1f}")


def test_against_baselines_there_are_no_ranks_and_a_missing_score_comes_last(db, page):
    works = cohort([6] * 12, [1] * 12, [2] * 12)
    whole = Method(db, works)
    label = Label.of("api", date(2026, 3, 5), whole.settings)
    all_time = whole.reference("field").baselines.filter("span = 'all_time'")
    write_baselines(all_time, label, Path("b.parquet"))
    unknown = [work(99 + n, journal=4, primary_topic=topic(2, field=2)) for n in range(12)]
    oca(*small_run("home", write("w.jsonl", works[:24] + unknown), "--baselines", "b.parquet"))
    index = Path(oca("report", "--home", "home", "--out", "out").out.strip()).as_uri()
    page.goto(index)
    expect(page.locator("#span option")).to_have_text(["All time"])
    expect(page.locator("#reference")).to_contain_text("the world average on 2026-03-05")
    expect(page.locator("#table th").first).to_have_text("Journal")
    expect(page.locator("#table td[data-key=mncs]")).to_have_text(
        [re.compile(r"^2\.00"), re.compile(r"^0\.33"), "–"]
    )
    page.locator("th[data-key=mncs] button").click()
    expect(titles(page)).to_have_text(["Journal 2", "Journal 1", "Journal 4"])
    page.get_by_role("button", name="Several years").click()
    expect(column(page, "mncs")).to_have_text(["2.00", "0.33", "–"])
    expect(page.locator("#table th", has_text=re.compile("Rank|Quartile"))).to_have_count(0)
