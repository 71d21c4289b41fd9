"""Titles, names and headers lose their accents in the same way."""

import pytest

from oca_assets.imports import same_name
from oca_assets.imports.matching import evidence
from oca_assets.sources.sheets import snake_case
from oca_assets.sources.titles import normal_title


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Sigurðsson", "sigurdsson"),
        ("ŁUKASZ", "lukasz"),
        ("Sørensen", "sorensen"),
        ("Conceição", "conceicao"),
        ("Conceic\u0327a\u0303o", "conceicao"),
        ("Weiß", "weiss"),
        ("Иванов", "иванов"),
    ],
)
def test_every_comparison_folds_a_word_alike(written, plain):
    folded = {
        normal_title(written),
        snake_case(written),
        *same_name.words(written),
        *evidence.words(written),
    }
    assert folded == {plain}
