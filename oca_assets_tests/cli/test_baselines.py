"""From a whole release to a baselines file, and from that file to the scores of a subset."""

import json
import re
import shutil
from pathlib import Path

import pytest

from oca_assets.sources.baselines import read_baselines
from oca_assets_tests.support.commands import catalog, oca, small_run, value
from oca_assets_tests.support.inputs import URL, cohort, topic, work, write, write_snapshot

AUTHOR = {"author": {"id": f"{URL}A1", "display_name": "Ana"}, "countries": ["BR"]}
# The mean of the whole is 3. Journal 1 has an MNCS of 2 there, and of 1 among its own works.
WORKS = [w | {"authorships": [AUTHOR]} for w in cohort([4, 8] * 6, [0] * 12)]
SUBSET = WORKS[:12]
NEW_FIELD = work(99, journal=3, cited=1, primary_topic=topic(2, field=2))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    snapshot = write_snapshot(folder / "openalex", WORKS, date="2026-04-01")
    summary = oca(*small_run(folder / "home", snapshot, "--observatory")).out
    assert "release. A score of 1 is the world's mean" in summary
    oca("export", "--home", folder / "home", "--out", folder / "export")
    return folder


def texts(home):
    """All that explains a score, apart from the summary."""
    oca("export", "--home", home, "--out", "export")
    for language in ("en", "pt", "es"):
        oca("report", "--home", home, "--out", f"report/{language}", "--language", language)
    files = [p for p in Path("report").rglob("*.*") if p.name != "plotly.min.js" and p.is_file()]
    return {
        "journal": oca("explain", "S1", "--year", 2020, "--home", home).out,
        "article": oca("explain", "W1", "--home", home).out,
        "package": Path("export/datapackage.json").read_text(),
        "report": "".join(path.read_text() for path in files),
    }


def test_a_subset_is_scored_against_an_exported_release(whole):
    file = whole / "export/baselines.parquet"
    run = ["run", "--openalex", write("works.jsonl", [*SUBSET, NEW_FIELD]), "--home", "home"]
    run += ["--start-year", 2020, "--end-year", 2020, "--observatory"]
    summary = oca(*run, "--baselines", file).out
    assert "by field, subfield\n" in summary  # the file's levels
    assert "lacks the cohorts of 1 of 13 works" in summary

    for table, own in {
        "metrics": f"category_level = 'field' AND journal_id = '{URL}S1'",
        "journal_scores": f"category_level = 'field' AND journal_id = '{URL}S1'",
        "outputs": f"journal_id = '{URL}S1'",
    }.items():
        query = f"SELECT * EXCLUDE (reference_set, release_date) FROM {table} WHERE {own}"
        assert catalog("home", f"{query} ORDER BY ALL") == catalog(
            whole / "home", f"{query} ORDER BY ALL"
        )
    for table in ("metrics", "journal_scores", "outputs", "entity_metrics", "topic_leaders"):
        query = f"SELECT DISTINCT reference_set FROM {table}"
        assert (value("home", query), value(whole / "home", query)) == ("baselines", "release")
    assert value("home", "SELECT mncs_all_time FROM entity_metrics WHERE entity_id = 'BR'") == 2
    ranks = "SELECT rank_by_top_weight FROM topic_leaders"
    assert (value("home", ranks), value(whole / "home", ranks)) == (None, 1)

    found = texts("home")
    for text in (summary, found["journal"], found["article"], found["package"]):
        assert "the world's mean on 2026-04-01, from a baselines file" in text
    assert "72 citations / 24 works" in found["journal"]
    assert "12 works = 2.0000 (as published)" in found["journal"]
    assert json.loads(found["package"])["oca"]["reference_set"] == "baselines"
    assert "has no scores" in oca("explain", "S3", "--year", 2020, "--home", "home").out
    # Without ranks, nobody has fallen.
    assert "leaders" not in oca("diff", whole / "home", "home", "--out", "changes.csv").out
    assert re.search(r"S3,Journal 3,0,1,1,0,,,", Path("changes.csv").read_text())

    assert "--without baselines" in oca(*run, status=1).err


@pytest.mark.slow
def test_a_subset_alone_never_passes_for_the_world(whole):
    summary = oca(*small_run("home", write("works.jsonl", SUBSET), "--observatory")).out
    assert catalog("home", "SELECT mncs_all_time, reference_set FROM journal_scores") == [
        {"mncs_all_time": pytest.approx(1), "reference_set": "input"}
    ]
    for text in (summary, *texts("home").values()):
        assert re.search("these 12 (works|articles)", text)
        assert not re.search("(?i)world|mundial", text.replace(str(Path.cwd()), ""))
    again = small_run("other", "works.jsonl", "--baselines", "export/baselines.parquet")
    assert "exported from a subset" in oca(*again, status=1).err


def test_an_export_leaves_out_the_level_of_an_observatory_that_is_out_of_date(whole):
    shutil.copytree(whole / "home", "home")
    oca(*small_run("home", write_snapshot("later", WORKS[1:], date="2026-05-01")))
    oca("export", "--home", "home", "--out", "export")
    assert read_baselines(Path("export/baselines.parquet")).levels() == ("field",)


def test_an_unfit_file_is_refused_before_the_scan_where_the_date_is_known(whole, monkeypatch):
    def refusal(works):
        file = whole / "export/baselines.parquet"
        return oca(*small_run("home", works, "--baselines", file), status=1).err

    assert "93 days from the works" in refusal(write_snapshot("late", SUBSET, date="2026-07-03"))
    assert not Path("home").exists()
    old = write("old.jsonl", [w | {"updated_date": "2025-04-01"} for w in SUBSET])
    assert "365 days from the works" in refusal(old)
    monkeypatch.setenv("OCA_EXCLUDE_RETRACTED", "true")
    assert "made under other settings" in refusal(old)
