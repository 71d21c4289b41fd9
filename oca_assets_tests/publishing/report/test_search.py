"""Finding a journal, a country or an institution."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from oca_assets_tests.publishing.report.reading import (
    column,
    journal_id,
    journal_page,
    title_of,
    titles,
)
from oca_assets_tests.support.commands import oca, small_run
from oca_assets_tests.support.inputs import URL, topic, work, write
from oca_assets_tests.support.observatory import by_, institution

pytestmark = pytest.mark.slow


def test_a_journal_is_found_by_any_of_its_names(demo, page, visit):
    visit(journal_page(16))
    facts = page.locator("#facts").inner_text()
    assert facts.startswith("ISSN 0000-016X, 5000-016X · ")
    title = title_of(demo, 16)
    issns = ["5000-016X", "5000016x", "ISSN 0000-016X", "e-ISSN:5000–016X", "ISSN 5000-016"]
    others = [facts, journal_id(16), "OpenAlex S9900016", title.upper(), "ciencia-cadernos"]
    searches = [("ranking", typed) for typed in issns + others]
    for view, typed in (*searches, ("citations", issns[0]), ("coverage", issns[0])):
        visit(f"index.html#view={view}&search=nothing+is+called+this")
        expect(page.locator("#count")).to_have_text("Nothing matches")
        page.fill("#search", typed)
        expect(titles(page)).to_have_text([title])


def test_a_journal_without_a_figure_is_found_with_the_reason(page, visit):
    for choices, issn, reason in [
        (
            "",
            "0000-012X",
            "no counted articles in 2023. It has figures for 2018–2019, 2021–2022, 20",
        ),
        ("year=2019", "0000-006X", "no counted articles in 2019. It has figures for 2022–2026."),
        ("view=quartiles&span=all_time", "0000-001X", "It is not in SciELO"),
        ("collection=chl", "0000-004X", "not in the chosen collection or country"),
        ("category=fields/905", "0000-008X", "not in the chosen category"),
        ("view=coverage&year=2025", "5000-010X", "no SciELO articles in 2025"),
        ("", "5000-020X", "None of its SciELO articles of 2023 could be counted"),
    ]:
        visit(f"index.html#{choices}&search={issn}")
        expect(column(page, "reason", "others")).to_contain_text([reason])
        expect(titles(page)).to_have_count(0)
    # OpenAlex does not know that journal, and its page says so.
    page.locator("#others a").click()
    expect(page.locator("#unscored")).to_be_visible()
    expect(column(page, "found", "coverage")).to_contain_text(["0.0"] * 9)


def test_places_have_their_names_in_the_reports_language(page, visit, in_portuguese):
    visit(site=in_portuguese)
    page.select_option("#collection", label="África do Sul (sza)")
    expect(column(page, "collection")).to_have_text(["África do Sul"] * 2)
    expect(column(page, "country")).to_have_text(["África do Sul"] * 2)
    page.get_by_role("button", name="Países").click()
    for typed, name in (("Brasil", "Brasil"), ("alemania", "Alemanha"), ("Japan", "Japão")):
        page.fill("#search", typed)
        expect(titles(page)).to_have_text([name])
    titles(page).locator("a").click()
    expect(page.locator("h1")).to_have_text("Japão")
    expect(page.locator("#partners-country")).to_contain_text("Alemanha")
    visit("index.html#view=institutions&search=alemanha", in_portuguese)
    expect(column(page, "country")).to_have_text(["Alemanha"] * 2)
    visit(journal_page(16), in_portuguese)
    expect(page.locator("#facts")).to_contain_text("· México · SciELO México (mex)")


def test_real_names_abbreviations_and_a_subsets_shares(page, visit):
    def named(number, name, *more):
        return institution(number, *more) | {"display_name": name}

    nih = named(1, "National Institutes of Health", "US")
    cnrs = named(2, "Centre National de la Recherche Scientifique", "FR", 9)
    funder = {"id": f"{URL}F1", "display_name": nih["display_name"], "ror": nih["ror"]}
    medicine = topic() | {"field": {"id": f"{URL}fields/27", "display_name": "Medicine"}}
    is_open = {"open_access": {"is_oa": True, "oa_status": "gold"}}
    works = [
        *(
            work(n, cited=n, authorships=[by_(1, cnrs)], funders=[funder], primary_topic=medicine)
            for n in range(12)
        ),
        work(
            20,
            authorships=[by_(2, nih), by_(3, institution(3, "GB")), by_(4, institution(4, "UA"))],
            primary_topic=medicine,
            **is_open,
        ),
    ]
    oca(*small_run("home", write("works.jsonl", works), "--observatory"))
    oca("report", "--home", "home", "--out", "site", "--language", "pt")
    site = Path("site").absolute()

    visit("index.html#view=countries&sort=open-down", site)
    expect(page.locator("#reference")).to_contain_text("não é o valor de um país")
    expect(column(page, "open")).to_have_text(["0,0", *["100,0 †"] * 3])
    for typed, name in (
        ("USA", "Estados Unidos"),
        ("EUA", "Estados Unidos"),
        ("UK", "Reino Unido"),
    ):
        page.fill("#search", typed)
        expect(titles(page)).to_have_text([name])
    visit("index.html#view=institutions&search=CNRS", site)
    expect(titles(page)).to_have_text([cnrs["display_name"]])
    page.fill("#search", "I9")
    expect(titles(page)).to_have_text([f"Entidade superior de {cnrs['display_name']} (I9)"])
    titles(page).locator("a").click()  # it has its part's weights
    expect(page.locator("#counting option")).to_have_text(["Fracionária", "Completa"])
    page.go_back()
    page.fill("#search", "NIH")
    expect(column(page, "reason", "others")).to_have_text(
        ["Financiadores: publicações em todos os anos, 12"]
    )
    titles(page).locator("a").click()
    page.get_by_role("link", name="Publicações que financiou: 12").click()
    expect(column(page, "outputs", "access")).to_have_text(["12"])
    visit("journals/S1.html", site)
    expect(column(page, "name", "categories")).to_have_text(["Medicina"])
