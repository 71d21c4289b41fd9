"""From a fetch to the results."""

import re
import shlex
from datetime import date
from pathlib import Path
from statistics import mean

import pytest

from oca_assets import open_home
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import load_settings
from oca_assets.defs.project import environment_settings
from oca_assets.sources.fetch.folder import read_record
from oca_assets.sources.run_settings import run_settings
from oca_assets_tests.publishing.report.reading import data_of
from oca_assets_tests.sources.fetch.world import (
    ISSN,
    SECOND_FIELD,
    authored,
    fetch,
    institution,
    located,
    saved,
    saved_numbers,
    super_system,
    world,
)
from oca_assets_tests.support.commands import catalog, oca
from oca_assets_tests.support.inputs import URL, record, source, topic, work, write
from oca_assets_tests.support.method import Method, by


def next_command(result):
    program, *arguments = shlex.split(result.out.splitlines()[-1])
    assert program == "oca"
    return arguments


@pytest.mark.slow
def test_from_an_issn_to_a_report_with_the_mncs_of_the_whole_corpus(serve, db):
    works = [
        *world(),
        # Journal 1's article that OpenAlex files under journal 2, and journal 3's that it lists.
        work(700, 2021, 2, 40),
        work(701, 2020, cited=50, **located(source(3), source(1))),
    ]
    affiliation = {"i": "A1", "_": "A University", "p": "Chile", "e": "someone@example.org"}
    tags = {"v10": [{"s": "A"}], "v70": [affiliation], "v112": "20200101", "v114": "20200111"}
    documents = [record("A", "10.1/w700", year=2021, **tags), record("B", "10.1/w2"), record("C")]
    serve(works, documents)
    summary = oca(*next_command(fetch(out="my journal"))).out
    assert f"the world's mean on {date.today()}" in summary
    assert "2020 to 2021, by field" in summary
    assert "Warning" not in summary

    (profile,) = catalog("oca-data", "FROM journal_profiles WHERE publication_year = 2021")
    names = ("authors_count", "largest_institution", "median_days_to_acceptance")
    assert [profile[name] for name in names] == [1, "A University", 10]
    assert "@" not in str(saved("articles", "my journal"))

    whole = Method(db, works, documents)
    columns = ("journal_publications_count", "mncs_all_time", "pp_top_10pct_all_time", "is_scielo")
    rows = catalog("oca-data", "FROM journal_scores ORDER BY publication_year")
    assert [(row["journal_id"], row["publication_year"]) for row in rows] == [
        (f"{URL}S1", 2020),
        (f"{URL}S1", 2021),
    ]
    for row in rows:
        expected = by("journal_id", whole.scores("field", year=row["publication_year"])["field"])
        assert [row[name] for name in columns] == [expected["S1"][name] for name in columns]
        assert (row["reference_set"], row["mncs_window_2y"]) == ("baselines", None)
    ours = [*(n % 17 for n in range(1, 121, 2)), 40]
    assert rows[1]["mncs_all_time"] == pytest.approx(mean(ours) / mean([*ours, 5]))
    assert catalog("oca-data", "SELECT DISTINCT journal_id FROM metrics") == [
        {"journal_id": f"{URL}S1"}
    ]

    oca("report", "--out", "site")
    (page,) = Path("site/journals").iterdir()
    assert str(round(rows[1]["mncs_all_time"], 6)) in str(
        data_of("site", "journals-pages-0")[page.stem]
    )
    # Journal 3 has one of its works here, which has a score but gives the journal none.
    with open_home() as home:
        assert {id_ for (id_,) in home.diff(home).changes["journal_id"].fetchall()} == {f"{URL}S1"}
        (other,) = home.explain("W701")
    assert (other.row.journal_id, other.row.score.cohort_works) == (f"{URL}S3", 283)
    # That home is taken now.
    assert next_command(fetch(out="other"))[-2:] == ["--home", "other/results"]


@pytest.mark.slow
def test_a_country_gives_figures_only_for_what_was_fetched_whole(serve):
    university, faculty = institution(1), institution(2, parent=1)
    company, branch = institution(3), institution(4, "FR", parent=3)
    works = [
        work(1, cited=6, **authored(university, branch)),
        work(2, cited=3, **authored(faculty)),
        work(3, cited=0, primary_topic=SECOND_FIELD, **authored(company)),
        work(4, cited=0, **authored(branch)),
        work(5, cited=8, primary_topic=SECOND_FIELD, **authored(branch)),
    ]
    serve(works, institutions=[university, faculty, company, branch])
    groups = [("Ours", faculty), ("Mixed", faculty), ("Mixed", branch)]
    write("groups.csv", "group,ror\n" + "".join(f"{name},{it['ror']}\n" for name, it in groups))
    command = next_command(fetch("--country", "BR", "--end-year", 2020))
    assert "no journal was fetched in whole" in oca(*command, "--groups", "groups.csv").out

    rows = catalog("oca-data", "SELECT entity_id, outputs_count, mncs_all_time FROM entity_metrics")
    assert {row.pop("entity_id").removeprefix(URL): tuple(row.values()) for row in rows} == {
        "BR": (3, 1),
        "I1": (2, 1.5),
        "I2": (1, 1),
        "Ours": (1, 1),
    }
    partners = "SELECT partner_id FROM entity_collaborations WHERE entity_id = 'BR'"
    assert {"partner_id": "FR"} in catalog("oca-data", partners)
    for table in ("metrics", "journal_scores", "topic_leaders"):
        assert catalog("oca-data", f"FROM {table}") == []

    explained = oca("explain", "W1", "--level", "subfield").out
    assert "Subfield 1: 3 works" in explained
    assert "6 / the cohort's mean of 3" in explained

    oca("report", "--out", "site")
    assert sorted(page.stem for page in Path("site").glob("*/*.html")) == ["BR", "I1", "I2"]
    tabs = re.findall('data-view="(.*?)"', Path("site/index.html").read_text())
    assert tabs == ["countries", "institutions", "compare"]


def test_an_institution_is_fetched_with_its_parts(serve):
    parent, asked, part = institution(1), institution(2, parent=1), institution(3, parent=2)
    works = [work(n, **authored(each)) for n, each in enumerate((parent, asked, part))]
    serve(works, institutions=[parent, asked, part])
    fetch("--ror", asked["ror"])
    plan = read_record(Path("out")).plan
    assert set(plan.whole) == {each[key] for each in (asked, part) for key in ("id", "ror")}
    assert saved_numbers() == [1, 2]


def serve_a_system(serve):
    """System 1 has campus 2 with its hospital 3, and a second system, 4, which has campus 5."""
    campus, hospital, other = institution(2), institution(3, parent=2), institution(5)
    inner = super_system(4, other)
    named = [institution(1), campus, hospital, other, institution(99, "FR")]
    works = [work(n, cited=n, **authored(each)) for n, each in enumerate(named, 1)]
    return serve(works, institutions=[super_system(1, campus, inner), inner])[0]


@pytest.mark.parametrize("subject", [("--ror", "000000001"), ("--country", "BR")])
def test_a_super_system_is_put_in_the_lineages_of_its_parts(serve, subject):
    serve_a_system(serve)
    fetch(*subject)
    lineages = [each["authorships"][0]["institutions"][0]["lineage"] for each in saved("works")]
    assert sorted(sorted(int(id.removeprefix(f"{URL}I")) for id in each) for each in lineages) == [
        [1],
        [1, 2],
        [1, 2, 3],
        [1, 4, 5],
    ]


@pytest.mark.slow
def test_a_super_system_has_the_figures_of_its_parts(serve):
    serve_a_system(serve)
    oca(*next_command(fetch("--ror", "000000001", "--end-year", 2020)))
    rows = catalog("oca-data", "SELECT entity_id, outputs_count, mncs_all_time FROM entity_metrics")
    found = {row.pop("entity_id").removeprefix(URL): tuple(row.values()) for row in rows}
    # The world's mean is 3.
    assert {id: (count, round(mncs * 3, 6)) for id, (count, mncs) in found.items()} == {
        "I1": (4, 2.5),
        "I2": (2, 2.5),
        "I3": (1, 3),
        "I4": (1, 4),
        "I5": (1, 4),
    }


def test_a_super_system_whose_parts_cannot_be_known_is_refused(serve):
    openalex = serve_a_system(serve)
    del openalex.api.institutions[1]
    assert "I1 cannot be fetched with all its parts" in fetch("--ror", "000000001", status=1).err
    openalex.api.institutions[0]["associated_institutions"] = None
    assert "GET /institutions/I1?" in fetch("--ror", "000000001", status=1).err
    assert not Path("out").exists()


@pytest.fixture
def fetched(serve, monkeypatch):
    serve([work(1, type="review", primary_topic=topic(1))], [record("A", "10.1/w1")])
    with monkeypatch.context() as patch:
        patch.setenv("OCA_COUNTED_TYPES", "review")
        fetch("--issn", ISSN, "--level", "topic")


def resolved(**given):
    return run_settings(load_settings(openalex="out", **given))


def test_the_folder_gives_the_settings_in_dagster_too(fetched, monkeypatch):
    monkeypatch.setenv("OCA_OPENALEX", "out")
    for settings in (resolved(), environment_settings()[0]):
        assert (settings.years, settings.levels) == (range(2020, 2022), ("topic",))
        assert (settings.counted_types, settings.observatory) == (("review",), False)
        assert settings.scielo == "out/articles.jsonl.gz"
        assert settings.baselines == Path("out/baselines.parquet")


def test_what_the_user_gives_or_leaves_out_goes_first(fetched):
    settings = resolved(scielo="mine.jsonl", without="baselines", start_year=2021, levels="field")
    assert (settings.scielo, settings.baselines) == ("mine.jsonl", None)
    assert (settings.years, settings.levels) == (range(2021, 2022), ("field",))
    settings = resolved(baselines="theirs.parquet", without="scielo")
    assert (settings.scielo, settings.baselines) == (None, Path("theirs.parquet"))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"start_year": 2019}, "was fetched for 2020 to 2021"),
        ({"start_year": 2022}, "was fetched for 2020 to 2021"),
        ({"end_year": 2022}, "was fetched for 2020 to 2021"),
        ({"levels": "field"}, "has no baselines by field"),
        ({"observatory": True}, "fetch with --ror or --country"),
    ],
)
def test_what_was_not_fetched_is_refused(fetched, given, cause):
    with pytest.raises(OcaError, match=cause):
        resolved(**given)


def test_baselines_of_other_settings_are_refused(fetched, monkeypatch):
    monkeypatch.setenv("OCA_COUNTED_TYPES", "article")
    assert "is review there and article here" in oca("run", "--openalex", "out", status=1).err


def test_the_next_command_overrides_variables_that_the_fetch_overrode(serve, monkeypatch):
    serve([work(1)])
    monkeypatch.setenv("OCA_START_YEAR", "2000")
    assert " ".join(next_command(fetch())) == (
        "run --openalex out --start-year 2020 --end-year 2021 --level field"
    )


@pytest.mark.slow
def test_from_a_pasted_list_to_the_scores_of_the_whole_corpus(serve):
    works = [each | authored() for each in world()]
    works[2] |= authored(institution(1))
    works[2]["authorships"][0]["author"]["orcid"] = "https://orcid.org/0000-0002-1825-0097"
    serve(works)
    pasted = "https://doi.org/10.1/W3\ndoi:10.1/w250.\nW505\n10.1/w611\n10.1/w613\n10.1/none\nSo on"
    listed = write("pasted.txt", pasted)
    *_, run, score = oca("fetch", "--dois", listed, "--out", "mine").out.splitlines()
    assert "oca score FILE" in oca(*shlex.split(run)[1:]).out
    assert "4 of 7 (57%) could not be scored" in oca(*shlex.split(score)[1:]).out

    # The world's works of that year and subfield, without the product.
    counted = [w for w in works if not any(map(w.get, ("is_retracted", "is_paratext", "is_xpac")))]
    counted = [
        w for w in counted if any(at["source"]["type"] == "journal" for at in w["locations"])
    ]

    def figures(number):
        (own,) = (w for w in works if w["id"] == f"{URL}W{number}")
        alike = ("publication_year", "primary_topic")
        cited = [w["cited_by_count"] for w in counted if all(w[key] == own[key] for key in alike)]
        n = own["cited_by_count"]
        percentile = 100 * (sum(each < n for each in cited) + cited.count(n) / 2) / len(cited)
        return ("scored", None, pytest.approx(n / mean(cited)), pytest.approx(percentile))

    with open_home() as home:
        assert home.score(listed).works.select("outcome, reason, score, percentile").fetchall() == [
            *map(figures, (3, 250, 505)),
            ("not_counted", "retracted", None, None),
            ("not_counted", "expansion_pack", None, None),
            ("not_found", None, None, None),
            ("not_an_id", None, None, None),
        ]
        with pytest.raises(OcaError, match="was fetched in whole"):
            home.score(country="BR")

    *_, run, _ = fetch("--orcid", "0000-0002-1825-0097", out="hers").out.splitlines()
    oca(*shlex.split(run)[1:])
    with open_home("hers/results") as home:
        found = home.score(orcid="https://orcid.org/0000-0002-1825-0097").works
        assert found.select("outcome, reason, score, percentile").fetchall() == [figures(3)]
