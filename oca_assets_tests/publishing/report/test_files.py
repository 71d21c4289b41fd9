"""The report's files and phrases."""

import re
import tomllib
from pathlib import Path

import oca_assets
from oca_assets_tests.support.commands import oca
from oca_assets_tests.support.inputs import write


def test_every_language_has_every_phrase_with_the_same_gaps():
    def gaps(words):
        if isinstance(words, dict):
            return {key: gaps(inner) for key, inner in words.items()}
        return set(re.findall(r"\{\w+\}", words))

    folder = Path(oca_assets.__file__).parent / "publishing/report/wording"
    en, es, pt = (gaps(tomllib.loads(path.read_text("utf-8"))) for path in sorted(folder.iterdir()))
    assert en == es == pt


def test_a_report_removes_only_the_pages_of_earlier_ones(run):
    out = Path("out")
    theirs = ["data/survey.js", "journals/S9.html", "assets/logo.svg", "institutions/a/b.txt"]
    for name in theirs:
        write(out / name, "mine")

    oca("report", "--home", "home", "--out", out, "--all-journals")
    assert (out / "journals/S2.html").exists()
    oca("report", "--home", "home", "--out", out)
    assert not (out / "journals/S2.html").exists()
    assert [(out / name).read_text() for name in theirs] == ["mine"] * 4


def test_quartiles_need_every_year_of_their_period(run):
    said = oca("report", "--home", "home", "--out", "out", "--years", "2019-2020", status=1).err
    assert "cannot be ranked over 2019-2020: the report's years are 2020" in said
    assert not Path("out/index.html").exists()
