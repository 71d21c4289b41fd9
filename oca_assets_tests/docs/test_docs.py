"""The docs keep up with the code."""

import re
from pathlib import Path

from oca_assets.core.settings import Settings
from oca_assets_tests.docs.dictionary import data_dictionary
from oca_assets_tests.docs.settings_page import settings_page

ROOT = Path(__file__).parents[2]


def test_the_data_dictionary_is_current():
    assert (ROOT / "docs/data-dictionary.md").read_text() == data_dictionary(), "run `make docs`"


def test_the_settings_page_is_current():
    assert (ROOT / "docs/settings.md").read_text() == settings_page(), "run `make docs`"


def test_every_setting_is_documented():
    documented = set(re.findall(r"^\| `(OCA_\w+)`", (ROOT / "docs/settings.md").read_text(), re.M))
    assert documented == {f"OCA_{name.upper()}" for name in Settings.model_fields}


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(ROOT.glob("docs/*.md")) <= set(links)
