import pytest

from oca_assets_tests.support.commands import oca, small_run
from oca_assets_tests.support.inputs import record, topic, work, write, write_snapshot

FORMULA = "=1+1"


@pytest.fixture(scope="session")
def period_works():
    """Journals 1 to 4 have 12 articles in 2022 to 2024, and journal 5 has one."""
    counted = [
        work(100 * journal + n, 2022 + n % 3, journal, n * n % 7 * journal, {2025: n})
        for journal in range(1, 5)
        for n in range(12)
    ]
    return [*counted, work(500, 2023, 5, 3, primary_topic=topic(2, field=2))]


@pytest.fixture(scope="session")
def period_home(tmp_path_factory, period_works):
    """Journals 1, 3 and 5 are in SciELO, and so is 9, which OpenAlex lacks. Tests only read it."""
    folder = tmp_path_factory.mktemp("period")
    others = [
        work(601, 2022, type="book-review", title="A <i>review</i> of dengue"),
        work(602, 2023, type="editorial"),
        work(603, 2023, type="letter"),  # a SciELO article
        work(604, 2023, type="preprint"),  # a version of one that counts
        work(605, 2023, is_xpac=True),
        work(606, 2021, type="book-review"),
        work(607, 2023, 6, type="book-review"),
    ]
    dump = [
        record("A", "10.1/w101", year=2023, v337=[{"l": "pt", "d": "10.1/w604"}]),
        record("B", "10.1/w603", year=2023),
        record("C", "10.1/lost", year=2022, collection="spa"),
        record("D", "10.1/w300", year=2022, journal=3),
        record("E", "10.1/w500", year=2023, journal=5),
        record("F", "10.1/none", year=2023, journal=9),
    ]
    titles = f"journal_id,year,journal_title\nS3,2024,{FORMULA}\n"
    snapshot = write_snapshot(folder / "openalex", period_works + others)
    inputs = ("--scielo", write(folder / "d.jsonl", dump))
    inputs += ("--journals", write(folder / "j.csv", titles))
    oca(*small_run(folder / "home", snapshot, *inputs, years=(2022, 2026)))
    return folder / "home"
