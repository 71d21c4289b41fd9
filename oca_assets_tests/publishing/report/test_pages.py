"""The pages of journals and other entities: on a screen, on a phone and on paper."""

import re
import tarfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from oca_assets_tests.publishing.report.reading import (
    column,
    figure,
    journal_id,
    journal_page,
    titles,
)
from oca_assets_tests.support.commands import catalog, oca, small_run, value
from oca_assets_tests.support.inputs import record, source, topic, work, write, write_snapshot

pytestmark = pytest.mark.slow

YEARS = [str(year) for year in range(2018, 2027)]


def sheets(page):
    """On A4 and on Letter."""
    return [len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) for size in ("A4", "Letter")]


def test_a_journals_page(demo, page, visit):
    visit(journal_page(12))  # it has nothing in 2020 and 2023
    its = f"journal_id = '{journal_id(12)}'"
    (row,) = catalog(
        demo,
        f"FROM journal_scores WHERE {its} AND publication_year = 2021 AND category_level = 'field'",
    )
    expect(column(page, "year", "scores")).to_have_text(YEARS)
    expect(column(page, "mncs", "scores").nth(2)).to_have_text("–")
    expect(column(page, "mncs", "scores").nth(3)).to_have_text(figure(row, "mncs_all_time"))
    expect(column(page, "diamond", "scores").nth(3)).to_contain_text("100.0")
    expect(page.locator("#scores tr:has(.open) td:first-child")).to_have_text(
        ["2024", "2025", "2026"]
    )
    expect(page.locator("#mncs-chart .xtick")).to_have_text(YEARS)
    expect(page.locator("#mncs-chart .point")).to_have_count(7)
    expect(column(page, "quartile", "standings").first).to_have_text(re.compile(r"^Q\d"))

    impact = value(
        demo, f"SELECT impact_2y FROM journal_indicators WHERE {its} AND citing_year = 2022"
    )
    expect(page.locator("#indicators tr:has-text('2022') [data-key=impact_2y]")).to_have_text(
        f"{impact:.2f}"
    )
    citing = catalog(
        demo,
        f"SELECT count(*) AS n FROM citation_links WHERE cited_{its} AND citing_journal_id IS NOT "
        "NULL AND citing_year BETWEEN 2021 AND 2025 GROUP BY citing_journal_id ORDER BY n DESC",
    )
    expect(page.locator("#citing-years")).to_have_text("2021–2025")
    expect(column(page, "links", "citing")).to_have_text([f"{row['n']:,}" for row in citing[:8]])
    share = 100 * citing[0]["n"] / sum(row["n"] for row in citing)
    expect(page.get_by_text(f"The 8 largest of {len(citing)}")).to_be_visible()
    expect(column(page, "share", "citing").first).to_have_text(f"{share:.1f}")


def test_one_article_gives_no_interval(page, visit):
    visit(journal_page(14))
    expect(column(page, "mncs", "scores")).to_have_text([re.compile(r"^[\d.]+ †$")])
    expect(column(page, "mncs", "standings")).to_have_text([re.compile(r"^[\d.]+ †$")])
    expect(page.locator("#mncs-chart .xtick")).to_have_text(YEARS)


def test_a_country_and_one_of_its_partners(demo, page, visit):
    (row,) = catalog(demo, "FROM entity_metrics WHERE entity_id = 'BR' AND publication_year = 2018")
    visit("index.html#view=countries&year=2018&search=brazil")
    expect(column(page, "mncs")).to_have_text([figure(row, "fractional_mncs_all_time")])
    expect(column(page, "diamond")).to_have_text([f"{row['diamond_pct']:.1f}"])
    titles(page).locator("a").click()
    for key in ("open", "diamond", "closed", "international"):
        expect(column(page, key, "access").first).to_have_text(f"{row[f'{key}_pct']:.1f}")
    mncs = column(page, "mncs", "scores").first
    expect(mncs).to_have_text(figure(row, "fractional_mncs_all_time"))
    page.select_option("#counting", "full")
    expect(mncs).to_have_text(figure(row, "mncs_all_time"))

    abroad = catalog(
        demo,
        "SELECT partner_name, country_code FROM entity_collaborations AS c JOIN organisations AS o"
        " ON o.entity_id = partner_id WHERE c.entity_id = 'BR' AND partner_type = 'institution'"
        " AND country_code <> 'BR' GROUP BY partner_id, partner_name, country_code"
        " ORDER BY sum(outputs_count) DESC, partner_id LIMIT 10",
    )
    partners = page.locator("#partners-foreign_institution a")
    expect(partners).to_have_text([row["partner_name"] for row in abroad])
    partners.first.click()
    expect(page.locator("h1")).to_have_text(abroad[0]["partner_name"])
    own_country = f"a[href^='../countries/{abroad[0]['country_code']}.html']"
    expect(page.locator(f"#facts {own_country}")).to_be_visible()
    expect(page.locator("#partners-country a").first).to_be_visible()
    expect(page.locator(f"#partners {own_country}")).to_have_count(0)


def test_collections_and_languages_are_compared(demo, page, visit, in_portuguese):
    visit("index.html#view=scielo", in_portuguese)
    for kind, code, name, folder in [
        ("scielo", "other", "Fora do SciELO", "scielo"),
        ("collection", "sza", "África do Sul (sza)", "collections"),
        ("language", "en", "Inglês", "languages"),
        ("scielo_language", "en", "Inglês", "scielo-languages"),
    ]:
        (row,) = catalog(
            demo,
            f"FROM entity_metrics WHERE entity_type = '{kind}' AND entity_id = '{code}'"
            " AND publication_year = 2023",
        )
        shown = page.locator(f"#table tr:has(a[href^='{folder}/{code}.html'])")
        expect(shown.locator("a")).to_have_text(name)
        expect(shown.locator("[data-key=outputs]")).to_have_text(
            f"{row['outputs_count']:,}".replace(",", ".")
        )
        mncs = figure(row, "mncs_all_time").replace(".", ",")
        expect(shown.locator("[data-key=mncs]")).to_have_text(mncs)
    shown.locator("a").click()
    expect(column(page, "mncs", "scores").last).to_have_text(mncs)
    expect(page.locator("#counting option")).to_have_text(
        ["Completa"]
    )  # it has no authors' weights


def test_a_home_of_the_first_release_shows_what_it_has(page, visit):
    with tarfile.open(Path(__file__).parents[2] / "storage/format-1-home.tar.xz") as archive:
        archive.extractall(filter="data")
    site = Path(oca("report", "--home", "home", "--out", "out").out.strip()).parent
    visit(site=site)
    tabs = [
        "Ranking",
        "Quartiles",
        "Coverage",
        "Countries",
        "Institutions",
        "Publishers",
        "Compare",
    ]
    expect(page.locator("nav button")).to_have_text(tabs)
    for tab in tabs[:4]:
        page.get_by_role("button", name=tab, exact=True).click()
        expect(page).to_have_title(re.compile(f"^{tab}"))
        expect(titles(page).first).to_be_visible()
        expect(column(page, "diamond")).to_have_count(0)
    page.get_by_role("link", name="Brazil").click()
    expect(page.locator("#counting option")).to_have_text(["Full"])
    expect(column(page, "open", "access").first).to_have_text(re.compile(r"^\d"))


def test_every_kind_of_page_fits_a_phone(page, visit, in_portuguese):
    page.set_viewport_size({"width": 360, "height": 740})
    views = ("ranking", "quartiles", "citations", "coverage", "scielo", "countries", "institutions")
    views += ("funders", "compare&compare=countries/BR,journals/S9900002")
    for path in (
        *(f"index.html#view={view}" for view in views),
        journal_page(2),
        "countries/BR.html",
    ):
        page.goto("about:blank")
        visit(path, in_portuguese)  # whose words are the longest
        expect(page.locator("tbody tr").first).to_be_visible()
        widest = (
            "Math.max(...[...document.querySelectorAll('html, .scroll')].map(e => e.scrollWidth))"
        )
        assert page.evaluate(widest) == 360, path


def test_the_fullest_pages_print_on_one_sheet(page, visit):
    for path in (f"{journal_page(2)}#level=subfield", "countries/BR.html"):
        visit(path)
        expect(page.locator("#top-chart .point").first).to_be_visible()
        assert sheets(page) == [1, 1], path


def test_titles_are_text_and_a_long_history_prints_on_one_sheet(page):
    hostile = '</script><img src=x onerror=alert(1)> "Ação" {{ 7 * 7 }} \u2028' + " e pesquisa" * 12
    years, location = range(2012, 2027), {"source": source(1, display_name=hostile)}
    categories = [
        topic(n) | {"field": {"id": str(n), "display_name": hostile[:80]}} for n in range(1, 10)
    ]
    own = [
        work(n, years[n % 15], cited=n, primary_topic=categories[n % 9], primary_location=location)
        for n in range(1, 200)
    ]
    snapshot = write_snapshot("s", [*own, *(work(200 + n, 2023, 2 + n) for n in range(60))])
    dump = write(
        "d.jsonl", [record(f"P{n}", f"10.1/w{n}", year=years[n % 15]) for n in range(1, 31)]
    )
    oca(*small_run("home", snapshot, "--scielo", dump, years=(2012, 2026)))
    options = ("--language", "es", "--all-journals", "--years", "2012-2026", "--years", "2012-2023")
    out = oca("report", "--home", "home", "--out", "out", *options).out
    # No window scores the release's year, so a journal with articles in it could not be ranked.
    page.goto(f"{Path(out.strip()).as_uri()}#view=quartiles&period=2012-2026&span=window_2y")
    expect(page.locator("#missed")).to_contain_text("window_2y")
    expect(page.locator("#span option")).to_have_count(1)
    page.goto(Path(out.strip()).as_uri())
    expect(page.locator("nav button")).to_have_text(
        ["Clasificación", "Cuartiles", "Cobertura", "Comparar"]
    )
    expect(page.locator("#count")).to_have_text("1–50 / 61")
    page.get_by_role("button", name="Siguiente").click()
    expect(titles(page)).to_have_count(11)
    expect(page.locator("h1")).to_be_focused()
    expect(titles(page).first).to_be_in_viewport()
    page.fill("#search", "acao")
    expect(titles(page)).to_have_count(1)
    titles(page).locator("a").click()
    expect(column(page, "name", "categories")).to_contain_text(["</script><img"] * 8)
    assert len(set(column(page, "name", "categories").all_inner_texts())) == 8  # all have one name
    expect(column(page, "year", "coverage")).to_have_count(15)
    assert page.locator("h1").text_content() == hostile
    assert page.locator("img").count() == 0
    assert sheets(page) == [1, 1]


def test_a_journal_that_lacks_articles_says_so_and_names_them(demo, page, visit):
    visit(journal_page(24))
    its = f"journal_id = '{journal_id(24)}'"
    ((articles, found),) = (
        row.values()
        for row in catalog(
            demo,
            f"SELECT sum(articles_count), sum(found_count) FROM coverage WHERE {its}"
            " AND publication_year BETWEEN 2020 AND 2023",
        )
    )
    lacking = f"Not found in OpenAlex: {articles - found} of its {articles} SciELO articles."
    expect(column(page, "quartile", "standings").first).to_contain_text(lacking)
    scored = value(
        demo,
        f"SELECT count(field) FROM merged_data WHERE {its}"
        " AND publication_year BETWEEN 2020 AND 2023",
    )
    expect(page.locator("#verdict")).to_contain_text(
        f"On {scored} articles of 2020–2023, it cannot"
    )
    missing = catalog(
        demo,
        f"SELECT dois[1] AS doi FROM article_links WHERE scielo_{its}"
        " AND reason IS NOT NULL AND scielo_year >= 2018",
    )
    page.get_by_role("button", name=f"Show all {len(missing)}").click()
    assert sorted(column(page, "doi", "missing").all_inner_texts()) == sorted(
        row["doi"] or "" for row in missing
    )
    english = value(
        demo, f"SELECT english_pct FROM journal_profiles WHERE {its} AND publication_year = 2018"
    )
    expect(column(page, "english_pct", "profile").first).to_have_text(f"{english:.0f}")


def test_a_journals_change_since_the_last_edition(run, page, visit):
    before = value("home", "SELECT mncs_all_time FROM journal_scores WHERE is_scielo = 1")
    oca("edition", "save", "june", "--home", "home")
    run("home", "--corrections", write("fixes.csv", "action,pid,other_pid,work_id\nunlink,A,,W8\n"))
    after = value("home", "SELECT mncs_all_time FROM journal_scores WHERE is_scielo = 1")
    oca("report", "--home", "home", "--out", "site")
    visit("journals/S1.html", Path("site").absolute())
    expect(page.get_by_role("heading", name="Change since the edition june")).to_be_visible()
    assert f"{before:.2f}" != f"{after:.2f}"
    expect(column(page, "moved", "change").first).to_have_text(f"{before:.2f} → {after:.2f}")


def test_an_entitys_fees_goals_and_journals_and_what_is_unsure(demo, page, visit):
    visit("countries/BR.html")
    (row,) = catalog(demo, "FROM entity_metrics WHERE entity_id = 'BR' AND publication_year = 2018")
    for key in ("apc_usd", "apc_outputs_count", "corresponding_apc_usd"):
        expect(column(page, key, "fees").first).to_have_text(f"{row[key]:,.0f}")
    outputs = "outputs SEMI JOIN (FROM output_entities WHERE entity_id = 'BR') USING (output_id)"
    health = value(demo, f"SELECT count(*) FROM {outputs} WHERE 3 IN sdgs")
    expect(column(page, "outputs", "goals").first).to_have_text(str(health))
    most = value(
        demo,
        f"SELECT count(journal_id) AS n FROM {outputs} GROUP BY journal_id ORDER BY n DESC LIMIT 1",
    )
    expect(column(page, "outputs", "partners-journal").first).to_have_text(str(most))
    expect(page.locator("#access tr:has(.open) td:first-child")).to_have_text(["2026"])
    expect(page.locator("#content dt", has_text="Bronze")).to_be_visible()
    visit("collections/chl.html")
    articles = value(
        demo, "SELECT sum(articles_count) FROM coverage WHERE 'chl' IN scielo_collection"
    )
    expect(page.locator("#lacks")).to_contain_text(f"SciELO has {articles} articles")
