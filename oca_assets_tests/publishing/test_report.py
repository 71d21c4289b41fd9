"""The report, in a real browser."""

import re
import shutil
import tomllib
from datetime import date
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import oca_assets
from oca_assets.core.outputs import LEDGER
from oca_assets.sources.baselines import Label, write_baselines
from oca_assets_tests.support.commands import catalog, oca, small_run, value
from oca_assets_tests.support.inputs import cohort, source, topic, work, write, write_snapshot
from oca_assets_tests.support.method import Method
from oca_assets_tests.support.servers import needed

RANKED = "#table tbody tr"
expect.set_options(timeout=60_000)  # on a busy machine the charts take long to load


@pytest.fixture(scope="module")
def browser():
    chromium = needed(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    page, problems = browser.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
    yield page
    page.close()
    assert problems == []


def titles(page):
    return page.locator(f"{RANKED} a")


def test_rank_search_sort_and_open_a_journal(demo, page):
    index = demo / "report/index.html"
    assert Path(demo.parent, "stdout").read_text().split()[-1] == str(index)
    page.goto(index.as_uri())
    # The release is of 2026, so 2023 is the latest year whose two-year window has closed.
    scores = catalog(
        demo,
        "FROM journal_scores WHERE category_level = 'field' AND publication_year = 2023 AND "
        "is_scielo = 1"
        " ORDER BY is_comparable DESC, mncs_window_2y DESC",
    )
    expect(titles(page)).to_have_text([row["journal_title"] for row in scores])
    few = [row for row in scores if not row["is_comparable"]]
    assert few[0]["mncs_window_2y"] > scores[-len(few) - 1]["mncs_window_2y"]
    expect(page.locator(f"{RANKED}:has(.few)")).to_have_count(len(few))

    page.get_by_role("button", name="Articles").click()
    expect(titles(page).first).to_have_text(
        max(scores, key=lambda row: row["journal_publications_count"])["journal_title"]
    )
    page.select_option("#collection", "scl")
    expect(titles(page)).to_have_count(sum(row["scielo_collection"] == "scl" for row in scores))
    page.select_option("#collection", "")
    page.select_option("#country", "Portugal")
    expect(titles(page)).to_have_count(sum(row["journal_country"] == "Portugal" for row in scores))
    page.select_option("#country", "")

    best = scores[0]
    page.fill("#search", best["journal_issn"])
    expect(titles(page)).to_have_text([best["journal_title"]])
    titles(page).click()
    expect(page.locator("h1")).to_have_text(best["journal_title"])
    figures = (best[f"mncs_window_2y{side}"] for side in ("", "_lower", "_upper"))
    expect(page.locator("#scores tr:has-text('2023') .figure").first).to_have_text(
        "{:.2f}{:.2f} – {:.2f}".format(*figures)
    )
    expect(page.locator("#scores tr:has(.open) td:first-child")).to_have_text(["2024", "2025"])
    expect(page.locator("#mncs-chart .point")).to_have_count(8)
    expect(page.locator("#coverage tbody tr")).to_have_count(8)
    page.go_back()
    expect(titles(page)).to_have_text([best["journal_title"]])


def test_categories_open_windows_and_the_other_views(demo, page):
    page.goto((demo / "report/index.html").as_uri())
    page.select_option("#level", "subfield")
    page.select_option("#category", "subfields/9000")
    rows = catalog(
        demo,
        "FROM metrics WHERE category_openalex_id LIKE '%subfields/9000' AND publication_year = "
        "2023 AND is_scielo = 1"
        " ORDER BY cohort_impact_is_comparable DESC, journal_impact_cohort_window_2y DESC, "
        "journal_id",
    )
    expect(titles(page)).to_have_text([row["journal_title"] for row in rows])
    page.select_option("#year", "2025")
    expect(page.locator("#notice")).to_be_visible()
    assert set(page.locator(f"{RANKED} td:first-child").all_inner_texts()) == {"–"}

    page.get_by_role("button", name="Coverage").click()
    expect(page.locator(RANKED)).to_have_count(
        value(demo, "SELECT count(*) FROM coverage WHERE publication_year = 2025")
    )
    for view, name in (("Countries", "Brazil"), ("Institutions", "Synthetic University 2")):
        page.get_by_role("button", name=view).click()
        page.get_by_role("link", name=name, exact=True).click()
        outputs = value(
            demo,
            f"SELECT outputs_count FROM entity_metrics WHERE entity_name = '{name}' AND "
            "publication_year = 2018",
        )
        expect(page.locator("#access tbody td").nth(1)).to_have_text(str(outputs))
        expect(page.locator("#partners table")).to_have_count(3)
        (row,) = catalog(
            demo, f"FROM entity_metrics WHERE entity_name = '{name}' AND publication_year = 2018"
        )
        expect(page.locator("#access tbody td").nth(3)).to_have_text(f"{row['diamond_pct']:.1f}")
        mncs = page.locator("#scores .figure").first
        expect(mncs).to_contain_text(f"{row['fractional_mncs_window_2y']:.2f}")
        page.select_option("#counting", "full")
        expect(mncs).to_contain_text(f"{row['mncs_window_2y']:.2f}")
        page.go_back()


@pytest.mark.parametrize("path", ["index.html", "journals/S9900004.html", "countries/BR.html"])
def test_pages_fit_a_phone(demo, page, path):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((demo / "report" / path).as_uri())
    expect(page.locator("tbody tr").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_titles_are_text(page):
    hostile = '</script><img src=x onerror=alert(1)> "Ação" {{ 7 * 7 }} \u2028'
    category = topic() | {"field": {"id": "27", "display_name": hostile}}
    works = [
        work(
            n,
            cited=n,
            primary_topic=category,
            primary_location={"source": source(1, display_name=hostile)},
        )
        for n in range(12)
    ]
    oca(
        *small_run(
            "home",
            write_snapshot("s", [*works, *(work(100 + n, journal=2 + n) for n in range(60))]),
        )
    )
    index = oca("report", "--home", "home", "--out", "out", "--language", "pt").out.strip()
    page.goto(Path(index).as_uri())
    expect(page.locator("#count")).to_have_text("1–50 / 61")
    page.get_by_role("button", name="Próxima").click()
    expect(page.locator(RANKED)).to_have_count(11)
    page.fill("#search", "acao")
    titles(page).filter(has_text="Ação").click()
    expect(page.locator("#categories td").first).to_contain_text("</script><img")
    expect(page.locator("#scores .figure b").first).to_have_text("1,00")
    assert page.locator("h1").text_content() == hostile
    assert page.locator("img").count() == 0


def test_every_language_has_every_phrase():
    def keys(words):
        return {
            key: keys(inner) if isinstance(inner, dict) else None for key, inner in words.items()
        }

    folder = Path(oca_assets.__file__).parent / "publishing/report/wording"
    en, es, pt = (keys(tomllib.loads(path.read_text("utf-8"))) for path in sorted(folder.iterdir()))
    assert en == es == pt


@pytest.mark.parametrize("has_ledger", [True, False])
def test_a_second_report_removes_only_its_own_pages(demo, has_ledger):
    out = Path(shutil.copytree(demo / "report", "out"))
    if not has_ledger:  # as version 0.1.0 left it
        (out / LEDGER).unlink()
        (out / ".oca-report").touch()
        for page in out.rglob("*.html"):
            page.write_text(re.sub(r"oca-assets \S+</p>", "oca-assets 0.1.0</p>", page.read_text()))
    theirs = ["data/survey.js", "journals/S1.html", "assets/logo.svg", "institutions/a/b.txt"]
    for name in theirs:
        write(out / name, "mine")
    assert (out / "data/field-2019.js").exists()
    oca("report", "--home", demo, "--out", out, "--start-year", 2020, "--level", "field")
    assert not (out / "data/field-2019.js").exists()
    assert [(out / name).read_text() for name in theirs] == ["mine"] * 4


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
    expect(page.locator(f"{RANKED} td:nth-child(5)")).to_have_text(
        [re.compile(r"^2\.00"), re.compile(r"^0\.33"), "–"]
    )
    page.get_by_role("button", name="MNCS").click()
    expect(titles(page)).to_have_text(["Journal 2", "Journal 1", "Journal 4"])
