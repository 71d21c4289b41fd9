import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from oca_assets_tests.support.commands import oca
from oca_assets_tests.support.servers import needed

expect.set_options(timeout=60_000)  # on a busy machine the charts take long to load


@pytest.fixture(scope="package")
def browser():
    chromium = needed(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    page, problems = browser.new_page(), []
    # A missing file is the page's to report.
    page.on("console", lambda m: "ERR_FILE_NOT_FOUND" in m.text or problems.append(m.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on(
        "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or problems.append(r.url)
    )
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def visit(demo, page):
    """Opens a page of the demo's report, or of another."""

    def opened(path="index.html", site=demo / "report"):
        page.goto(f"{site.as_uri()}/{path}")
        page.wait_for_selector("#content[aria-busy=false]", state="attached")

    return opened


@pytest.fixture(scope="package")
def in_portuguese(demo, tmp_path_factory):
    """The demo's report for two years and one level, with quartiles over each and over both."""
    out = tmp_path_factory.mktemp("pt")
    years = ("--start-year", 2022, "--end-year", 2023, "--years", "2022-2023", "--years", 2023)
    oca("report", "--home", demo, "--out", out, "--language", "pt", "--level", "field", *years)
    return out
