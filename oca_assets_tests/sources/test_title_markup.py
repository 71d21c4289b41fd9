"""Markup leaves a title, and text that only looks like markup stays."""

import pytest

from oca_assets.sources.titles import plain_title


@pytest.mark.parametrize(
    "title",
    [
        "<span class=a hidden>Dengue</span>",
        '<font face="Times New Roman"size=2>Dengue</font>',
        '<a title="a>b">Dengue</a>',
        "<!--[if gte mso 9]><xml>Normal</xml><![endif]-->Dengue",
    ],
)
def test_markup_as_editors_paste_it(title):
    assert plain_title(title) == "Dengue"


@pytest.mark.parametrize("title", ["If a<b and c>d", "An open <!-- comment"])
def test_text_stays(title):
    assert plain_title(title) == title
