"""`oca diff`. The expected values are worked out by hand."""

import csv
import re
import shutil

import pytest

from oca_assets import open_home
from oca_assets.core.database import records
from oca_assets_tests.support.commands import oca, small_run
from oca_assets_tests.support.inputs import URL, cohort, issn_of, source, work, write_snapshot
from oca_assets_tests.support.observatory import by_, institution

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group(__name__)]

COUNTRIES = {1: "BR", 2: "CL", 3: "AR", 4: "MX"}


def release(cited):
    """Twelve works for each year and journal, each by the journal's own institution."""
    return [
        work(
            year * 1000 + journal * 100 + n,
            year,
            journal,
            citations,
            authorships=[by_(journal, institution(journal, COUNTRIES[journal]))],
        )
        for year, each in cited.items()
        for journal, citations in enumerate(each, 1)
        for n in range(12)
    ]


@pytest.fixture(scope="module")
def fallen(tmp_path_factory):
    """Journal 1 falls from first to second, and leaps in a provisional year. Journal 4 gets a new
    id. The home has the edition `january`."""
    folder = tmp_path_factory.mktemp("fallen")
    old = release({2023: (8, 6, 4, 2), 2024: (3, 1, 1, 1), 2025: (1, 1, 1, 1)})
    new = release({2023: (10, 12, 8, 4), 2024: (1, 1, 1, 1), 2025: (9, 1, 1, 1)})
    by_id = {int(each["id"].removeprefix(f"{URL}W")): each for each in new}
    by_id[2023100]["is_retracted"] = True
    by_id[2023101]["primary_location"] = {"source": source(3)}
    new += [by_id[2023102] | work(n, 2023, 1, cited) for n, cited in ((7, 0), (8, 1))]
    for each in new:
        if each["primary_location"]["source"]["id"] == f"{URL}S4":
            each["primary_location"]["source"]["id"] = f"{URL}S44"
    home = folder / "home"
    for works, date in ((old, "2026-03-30"), (new, "2026-06-30")):
        snapshot = write_snapshot(folder / date, works, date=date)
        oca(*small_run(home, snapshot, "--observatory", years=(2023, 2025)))
        if works is old:
            oca("edition", "save", "january", "--home", home)
    return home


# Of 2023. One work of 8 citations is lost, and two with 1 between them are gained.
OLD_MEAN, NEW_MEAN = 5, (11 * 10 + 12 * 24 + 1) / 49
GROWN_MEAN = 5 * (11 * 10 + 12 * 24) / (11 * 8 + 12 * 12)


def move_of(home, **options):
    return open_home(home, edition="january").diff(home, **options).move


def test_it_leads_with_the_changes_of_quartile(fallen):
    text = oca("diff", "--home", fallen, "--years", 2023).out
    assert re.findall(r"^  (Q\d to Q\d) +(S\d+)", text, re.M) == [
        ("Q1 to Q2", "S1"),
        ("Q2 to Q1", "S2"),
    ]
    assert "1 fell, 1 rose, and 0 have a quartile in only one" in text  # S44 is S4
    assert text.index("Q1 to Q2") < text.index("largest moves")
    assert "method changed" not in text
    assert text == oca("diff", "january", "present", "--home", fallen, "--years", 2023).out


def test_a_leap_in_a_provisional_year_is_marked_and_comes_last(fallen):
    text = oca("diff", "january", "--home", fallen).out
    moves = re.findall(r"^  (S\d) +Journal \d +(\d+\*?) ", text, re.M)
    provisional = [year.endswith("*") for _, year in moves]
    assert provisional == sorted(provisional)
    assert ("S1", "2025*") in moves
    assert moves[0][1] == "2023"


def test_a_journals_move_is_split_against_its_cohorts_growth(fallen):
    move = move_of(fallen, journal=issn_of(1), years=2023)
    assert (move.old_mncs, move.new_mncs) == pytest.approx((8 / OLD_MEAN, 101 / 12 / NEW_MEAN))
    assert move.parts == pytest.approx(
        {
            "works": (101 / 12 - 10) / NEW_MEAN,
            "citations": 10 / GROWN_MEAN - 8 / OLD_MEAN,
            "baselines": 10 / NEW_MEAN - 10 / GROWN_MEAN,
            "period": 0,
        }
    )
    assert dict(move.lost.select("work_id, why").fetchall()) == {
        f"{URL}W2023100": "retracted",
        f"{URL}W2023101": "in Journal 3 (S3)",
    }
    assert move.gained["work_id"].fetchall() == [(f"{URL}W8",), (f"{URL}W7",)]
    (standing,) = move.standings
    assert [rival["journal_id"] for rival in records(standing.passed_by)] == [f"{URL}S2"]
    assert not records(standing.passed)
    text = oca("diff", "--home", fallen, "--journal", "Journal 1", "--years", 2023).out
    assert re.search(r"Q1 to Q2 +Field 1 +1 of 4 to 2 of 4", text)
    assert f"went from 80 to 100; at their cohorts' pace, to {16 * GROWN_MEAN:.1f}" in text


def test_a_change_of_period_is_a_part_of_its_own(fallen):
    move = move_of(fallen, journal="S1", years="2024-2025", old_years="2023-2024")
    # In 2024 its score goes from 2 to 1, all by its citations.
    assert (move.old_mncs, move.new_mncs) == pytest.approx(((1.6 + 2) / 2, (1 + 3) / 2))
    assert move.parts == pytest.approx({"works": 0, "citations": -1, "baselines": 0, "period": 1.2})
    apart = move_of(fallen, journal="S1", years=2025, old_years=2023)
    assert apart.parts == pytest.approx({"works": 0, "citations": 0, "baselines": 0, "period": 1.4})
    text = oca("diff", "--home", fallen, "--journal", "S1", "--years", 2025, "--old-years", 2023)
    assert "2023 left; 2025 came in" in text.out
    assert "provisional" in text.out


@pytest.mark.parametrize("name", ["S4", "S44", issn_of(4)])
def test_a_journal_is_followed_to_its_new_id(fallen, name):
    move = move_of(fallen, journal=name, years=2023)
    assert (move.old_id, move.subject.id) == (f"{URL}S4", f"{URL}S44")
    assert (move.old_count, move.new_count, move.parts["works"]) == (12, 12, pytest.approx(0))


@pytest.mark.parametrize("subject", [{"country": "Brazil"}, {"institution": "I1"}])
def test_a_country_and_an_institution_get_the_same(fallen, subject):
    move = move_of(fallen, years=2023, **subject)
    # They keep the work that went to another journal.
    assert (move.old_mncs, move.new_mncs) == pytest.approx((1.6, 111 / 13 / NEW_MEAN))
    assert move.parts["citations"] == pytest.approx(10 / GROWN_MEAN - 8 / OLD_MEAN)
    assert move.lost["why"].fetchall() == [("retracted",)]
    among_all = move.standings[0]
    assert (among_all.row["old_quartile"], among_all.row["new_quartile"]) == (1, 2)
    assert among_all.row["new_mncs"] == pytest.approx(move.new_mncs)
    assert len(records(among_all.passed_by)) == 1
    ((kind, name),) = subject.items()
    assert "fractional MNCS went" in oca("diff", "--home", fallen, f"--{kind}", name).out


def test_it_says_first_that_the_method_changed(run, monkeypatch):
    monkeypatch.setenv("OCA_MIN_PUBLICATIONS", "5")
    run("home")
    first = oca("diff", "--home", "home").out.splitlines()[0]
    assert first.startswith("The method changed")
    assert "OCA_MIN_PUBLICATIONS was 12 and is 5" in first


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["janury"], "has no edition janury; did you mean january"),
        (["no/such/home"], "is not a home"),
        (["--old-years", 2023], "--old-years needs --years"),
        (["--years", "2020-2023"], "has no metrics for 2020 to 2022"),
        (["--journal", "Nature"], "no journal here matches"),
        (["--country", "FR"], "has no scored works"),
        (["--country", "BR", "--out", "a.csv"], "--out writes journals' changes"),
    ],
)
def test_a_mistake_is_named(fallen, arguments, cause):
    assert cause in oca("diff", "--home", fallen, *arguments, status=1).err


def test_diff_splits_each_change_into_parts_that_add_up():
    # Old: S1 has 12 works cited twice and one uncited, S2 has 12 cited 0 times. The mean is 24/25.
    old = cohort([2] * 12 + [0], [0] * 12)
    # New: S1 loses the uncited one, its works have 3 each, and it gains one cited 14 times.
    new = (
        [w | {"cited_by_count": 3} for w in old[:12]]
        + old[13:]
        + [work(99, cited=14), work(98, journal=3, cited=2)]
    )
    for home, works, date in (("old", old, "2026-01-01"), ("new", new, "2026-06-30")):
        oca(*small_run(home, write_snapshot(f"{home}-snapshot", works, date=date)))
    text = oca("diff", "old", "new", "--out", "changes.csv").out
    with open("changes.csv", newline="") as file:
        rows = {row["journal_id"].removeprefix(URL): row for row in csv.DictReader(file)}
    old_mean, new_mean = 24 / 25, 52 / 26
    expected = {
        "old_mncs": 24 / 13 / old_mean,
        "new_mncs": 50 / 13 / new_mean,
        "from_citations": (3 - 2) / old_mean,
        "from_baseline": 3 / new_mean - 3 / old_mean,
        # The works that are in both went from 24 citations to 36.
        "from_relative_citations": 3 / (old_mean * 36 / 24) - 2 / old_mean,
        "from_relative_baseline": 3 / new_mean - 3 / (old_mean * 36 / 24),
        "from_works": (2 - 24 / 13) / old_mean + (50 / 13 - 3) / new_mean,
    }
    found = {name: float(rows["S1"][name]) for name in expected}
    assert found == pytest.approx(expected)
    assert (rows["S1"]["works_gained"], rows["S1"]["works_lost"], rows["S3"]["change"]) == (
        "1",
        "1",
        "",
    )
    assert "Release 2026-01-01 to 2026-06-30" in text
    assert "Of 3 journal-years, 0 moved, 1 are new and 0 are gone" in text  # the parts cancel


def test_diff_lists_the_largest_moves_first(demo):
    oca(*small_run("old", write_snapshot("a", cohort([1] * 12, [1] * 12, [1] * 12, [1]))))
    oca(*small_run("new", write_snapshot("b", cohort([1] * 12, [9] * 12, [2] * 12, [500]))))
    assert re.findall(r"^  (S\d) ", oca("diff", "old", "new").out, re.M) == ["S1", "S3", "S2"]
    shutil.copytree(demo, "copy")
    assert "differ in: nothing" in oca("diff", demo, "copy", "--year", 2020).out
