"""Comparing, and taking tables and charts away."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from oca_assets import open_home
from oca_assets_tests.publishing.report.reading import (
    column,
    figure,
    journal_id,
    journal_page,
    title_of,
)
from oca_assets_tests.support.commands import catalog, oca, small_run
from oca_assets_tests.support.inputs import source, work, write

pytestmark = pytest.mark.slow


def downloaded(page, button):
    with page.expect_download() as download:
        button.press("Enter")
    return Path(download.value.path())


def test_journals_are_compared_with_a_rival_outside_scielo_and_the_link_holds_them(
    demo, page, visit
):
    visit()
    page.get_by_label(f"Compare: {title_of(demo, 4)}", exact=True).press("Space")
    expect(page.get_by_label(f"Compare: {title_of(demo, 4)}", exact=True)).to_be_focused()
    page.fill("#search", "0000-001X")
    page.locator("#others input").press("Space")
    page.get_by_role("button", name="Compare (2)").press("Enter")
    expect(page.locator("#comparison")).to_be_visible()
    address = page.url
    page.goto("about:blank")
    page.goto(address)
    rows = catalog(
        demo,
        f"FROM journal_scores WHERE journal_id IN ('{journal_id(4)}', '{journal_id(1)}')"
        " AND category_level = 'field' ORDER BY journal_id DESC, publication_year",
    )
    assert {row["is_scielo"] for row in rows} == {0, 1}
    expect(page.locator("#mncs-chart .point")).to_have_count(len(rows))
    shown = [
        text.translate(dict.fromkeys(map(ord, "†○ ")))
        for text in column(page, "mncs", "comparison").all_text_contents()
    ]
    assert shown == [figure(row, "mncs_all_time").replace(" ", "") for row in rows]
    image = downloaded(page, page.get_by_role("button", name="Download image: MNCS"))
    assert image.read_bytes().startswith(b"\x89PNG")


def test_six_are_compared_at_most_and_what_the_report_lacks_is_named(page, visit):
    six = ",".join(f"countries/{code}" for code in ("BR", "CL", "CO", "MX", "PT", "ZA"))
    visit(f"index.html#view=countries&compare={six}")
    expect(page.get_by_label("Compare: Japan")).to_be_disabled()
    visit("index.html#view=compare&compare=countries/BR,constructor/x,journals/S1,scielo/other")
    expect(page.locator("#notice")).to_contain_text("constructor/x, journals/S1.")
    expect(page.locator("#comparison .group")).to_have_text(
        ["Brazil [Subfield, Fractional]", "Outside SciELO [Subfield, Full]"]
    )


@pytest.mark.parametrize(("language", "delimiter", "decimal"), [("en", ",", "."), ("pt", ";", ",")])
def test_a_table_downloads_as_its_readers_spreadsheet_expects(
    demo, page, visit, in_portuguese, language, delimiter, decimal
):
    visit(
        "index.html#view=countries&year=2022",
        in_portuguese if language == "pt" else demo / "report",
    )
    file = downloaded(page, page.locator(".pager .save"))
    assert file.read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(file.read_text("utf-8-sig").splitlines(), delimiter=delimiter)
    mncs = header.index("MNCS")
    countries = catalog(
        demo, "FROM entity_metrics WHERE entity_type = 'country' AND publication_year = 2022"
    )
    names = [f"fractional_mncs_all_time{side}" for side in ("", "_lower", "_upper")]
    assert all(decimal in row[mncs] for row in rows)
    assert {
        row[1]: [float(cell.replace(decimal, ".")) for cell in row[mncs : mncs + 3]] for row in rows
    } == {
        row["entity_id"]: pytest.approx([row[name] for name in names], abs=1e-6)
        for row in countries
    }
    with open_home(demo) as home:
        assert all("2022" in row[-3] and home.results_id in row[-2] for row in rows)


def test_text_stays_text_in_a_file_of_all_the_rows_and_on_the_clipboard(page, visit):
    hostile = '=HYPERLINK("http://example.org"); a,\nb'
    works = [work(n, journal=n, cited=n) for n in range(2, 62)]
    works.append(work(1, cited=99, primary_location={"source": source(1, display_name=hostile)}))
    oca(*small_run("home", write("works.jsonl", works)))
    oca("report", "--home", "home", "--out", "site", "--language", "es")
    visit(site=Path("site").absolute())
    text = downloaded(page, page.locator(".pager .save")).read_text("utf-8-sig")
    _, first, *rest = csv.reader(text.splitlines(), delimiter=";")
    as_text = "'" + hostile.replace("\n", " ")
    assert (first[1], len(rest)) == (as_text, 60)
    assert "† Muy pocos artículos para comparar" in first

    page.evaluate("getSelection().selectAllChildren(document.querySelector('#table'))")
    page.evaluate(
        "addEventListener('copy', (e) => { window.copied = e.clipboardData.getData('text'); })"
    )
    page.keyboard.press("Control+c")
    lines = [line.split("\t") for line in page.evaluate("copied").splitlines()]
    assert (len(lines), len({len(line) for line in lines}), lines[1][1]) == (51, 1, as_text)


def test_rounding_never_puts_an_end_on_the_mean_that_it_misses(page, visit):
    visit(journal_page(4))
    shown = "import('text').then((m) => [0.9964, 1, 1.00004, 0.9].map((n) => m.format(n, 2, [1])))"
    assert page.evaluate(shown) == ["0.996", "1.00", "1.00004", "0.90"]
