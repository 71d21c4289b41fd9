"""From a whole release to a baselines file, and from that file to the scores of a subset."""

import json
import re
import shutil
from pathlib import Path

import pytest

from oca_assets.sources.baselines import read_baselines
from oca_assets_tests.publishing.report.reading import data_of
from oca_assets_tests.support.commands import catalog, oca, small_run, value
from oca_assets_tests.support.inputs import URL, cohort, topic, work, write, write_snapshot

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group(__name__)]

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
    monkeypatch.setenv("OCA_EXCLUDE_RETRACTED", "false")
    assert "made under other settings" in refusal(old)


def test_a_journal_of_which_the_input_has_a_part_has_no_figures():
    def of_journal(journal, year):
        return [
            work(year * 1000 + journal * 100 + n, year, journal, n, authorships=[AUTHOR])
            for n in range(20)
        ]

    def run(home, works, *more):
        return oca(*small_run(home, works, *more, years=(2020, 2021))).out

    one, two, one_later, two_later = (of_journal(j, y) for y in (2020, 2021) for j in (1, 2))
    run("whole", write_snapshot("s", one + two + one_later + two_later, date="2026-04-01"))
    oca("export", "--home", "whole", "--out", "export")
    # 18 of 20 are enough, and 17 are not.
    given = write("given.jsonl", one[2:] + two[3:] + one_later + two_later)
    summary = run("home", given, "--baselines", "export/baselines.parquet")
    assert "Journal 2, for one, has 17 of 20" in summary
    for table in ("metrics", "journal_scores"):
        rows = catalog("home", f"SELECT journal_id[-2:] || publication_year AS key FROM {table}")
        assert sorted(row["key"] for row in rows) == ["S12020", "S12021", "S22021"]

    reason = "the input has only 17 of its 20 works of 2020"
    said = oca("evaluate", "--home", "home", "--years", "2020-2021", "--out", "a.csv").out
    assert f"No figures for Journal 2: {reason}" in said
    assert "S2," not in Path("a.csv").read_text()
    explained = oca("explain", "S2", "--years", "2020-2021", "--home", "home").out
    assert reason in explained
    assert "Across" not in explained
    oca("report", "--home", "home", "--out", "site")
    assert len(data_of("site", "quartiles-2020-2021-field-all_time")) == 1
    assert data_of("site", "journals-pages-0")["S2"]["facts"]["partialYears"] == [2020]


def test_the_works_of_partial_journals_still_score_their_country(whole):
    given = write("works.jsonl", WORKS[1:6:2])  # three that are cited 8 times
    file = whole / "export/baselines.parquet"
    oca(*small_run("home", given, "--observatory", "--baselines", file))
    scores = catalog("home", "SELECT entity_type, mncs_all_time FROM entity_metrics")
    assert {row["entity_type"] for row in scores} & {"country", "journal"} == {"country"}
    assert [row["mncs_all_time"] for row in scores] == pytest.approx([8 / 3] * len(scores))
    assert (
        "partial_journals"
        in oca("evaluate", "--home", "home", "--years", 2020, "--out", "a.csv", status=1).err
    )
    oca("report", "--home", "home", "--out", "site")
    assert "2.6667 (as published)" in oca("explain", "BR", "--home", "home").out


def test_a_file_whose_topics_belong_elsewhere_is_refused(whole):
    moved = write("works.jsonl", [w | {"primary_topic": topic(1, subfield=7)} for w in SUBSET])
    run = small_run("home", moved, "--baselines", whole / "export/baselines.parquet")
    assert "T1" in oca(*run, status=1).err
