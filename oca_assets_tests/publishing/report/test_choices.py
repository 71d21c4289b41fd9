"""What stands on the page is what was chosen: through links, Back, and files that fail."""

import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from oca_assets_tests.publishing.report.reading import journal_page, titles

pytestmark = pytest.mark.slow


def chosen(page):
    return dict(parse_qsl(urlsplit(page.url).fragment))


def test_a_link_holds_the_defaults_too(page, visit):
    visit()
    expect(titles(page).first).to_be_visible()
    assert chosen(page) == {
        "view": "ranking",
        "year": "2023",
        "span": "all_time",
        "level": "field",
    }
    visit(journal_page(4))
    assert chosen(page) == {"span": "all_time", "level": "field"}
    visit("countries/BR.html")
    assert chosen(page) == {"span": "all_time", "counting": "fractional"}


def test_a_link_to_what_the_report_lacks_says_so(page, visit):
    visit("index.html#year=2009&view=constructor&page=x&sort=4-down")
    expect(page.locator("#missed")).to_contain_text(
        "“2009” is not available here, so the page shows “2023”"
    )
    expect(titles(page).first).to_be_visible()


def test_a_choice_that_leaves_no_journal_stays_chosen(page, visit):
    visit("index.html#collection=chl")
    expect(titles(page)).to_have_count(1)
    page.select_option("#category", label="Synthetic Chemistry")
    expect(page.locator("h1")).to_contain_text(
        "Category: Synthetic Chemistry · Collection: Chile (chl)"
    )
    expect(page.locator("#count")).to_have_text("Nothing matches")
    page.select_option("#category", "")
    page.select_option("#year", "2019")  # before Chile's journal began
    expect(page.locator("h1")).to_have_text("2019 · All time · Field · Collection: Chile (chl)")
    expect(page.locator("#collection")).to_have_value("chl")
    expect(titles(page)).to_have_count(0)


def test_back_undoes_each_step(page, visit):
    visit()
    page.fill("#search", "0000-004X")
    expect(titles(page)).to_have_count(1)
    page.get_by_role("button", name="Coverage").click()
    expect(page.locator("#search")).to_have_value("0000-004X")
    expect(page.locator("h1")).to_have_text("2023")
    page.select_option("#year", "2020")
    expect(page.locator("h1")).to_have_text("2020")
    titles(page).first.locator("a").click()
    for heading in ("2020", "2023", "2023 · All time · Field"):
        page.go_back()
        expect(page.locator("h1")).to_have_text(heading)
    expect(page.locator("#search")).to_have_value("0000-004X")
    expect(titles(page)).to_have_count(1)


@pytest.mark.parametrize("fault", ["missing", "empty", "of another report"])
def test_no_figures_stand_in_for_a_file_that_fails(demo, page, visit, in_portuguese, fault):
    site = Path(shutil.copytree(in_portuguese, "site")).absolute()
    file = site / "data/field-2022.js"
    whole = file.read_bytes()
    file.unlink()
    if fault != "missing":
        file.write_bytes(
            b"" if fault == "empty" else (demo / "report/data" / file.name).read_bytes()
        )
    visit(site=site)
    expect(titles(page).first).to_be_visible()
    page.select_option("#year", "2022")
    expect(page.get_by_role("alert")).to_contain_text("data/field-2022.js")
    expect(titles(page)).to_have_count(0)
    expect(page.locator("h1")).to_be_hidden()

    file.write_bytes(whole)
    page.get_by_role("button", name="Tentar de novo").click()
    expect(page.locator("h1")).to_contain_text("2022")
    expect(page.locator("#failure")).to_be_hidden()


def test_choices_go_along_with_every_link_and_tab(page, visit):
    visit("countries/BR.html#span=window_2y&counting=full&compare=countries/CL")
    kept = {"span": "window_2y", "counting": "full", "compare": "countries/CL"}
    page.locator("#partners-country a").first.click()
    expect(page.locator("h1")).not_to_have_text("Brazil")
    assert chosen(page) == kept
    page.get_by_role("button", name="Ranking").click()
    page.fill("#search", "0000-012X")
    page.locator("#others a").click()
    expect(page.locator("#span")).to_have_value("window_2y")
    assert kept.items() <= chosen(page).items()


def test_the_keyboard_keeps_its_place_after_a_sort(page, visit):
    visit()
    page.get_by_role("button", name="Articles", exact=True).press("Enter")
    expect(page.locator("th[data-key=articles]")).to_have_attribute("aria-sort", "descending")
    page.keyboard.press("Enter")
    expect(page.locator("th[data-key=articles]")).to_have_attribute("aria-sort", "ascending")
