"""Which works are live, which count, and what their rows hold."""

from datetime import date

import pytest

from oca_assets_tests.support.inputs import record, source, topic, work, write, write_snapshot
from oca_assets_tests.support.method import Method, by, pick


def test_the_newest_copy_wins_in_any_spelling_of_the_date(db):
    copies = [
        work(1, cited=9, updated_date="2026-01-05"),
        work(1, cited=3, updated_date="2026-02-01T08:00:00.123456"),
        work(1, cited=7, updated_date="2026-02-01T07:59:00.000Z"),
    ]
    method = Method(db, copies)
    assert by("work_id", method.works)["W1"]["citations_total"] == 3
    assert (method.scan.read, method.scan.filtered) == (3, {"older copy": 2})


def test_ties_go_to_the_more_cited_then_to_the_later_file(db):
    first = [work(1, cited=5), work(2, language="pt")]
    second = [work(1, cited=4), work(2, language="es")]
    works = by("work_id", Method(db, write_snapshot("s", first, second)).works)
    assert (works["W1"]["citations_total"], works["W2"]["language"]) == (5, "es")


def test_a_tie_within_a_file_does_not_depend_on_the_order_of_lines(db):
    copies = [work(1, language=language) for language in ("pt", "es", "fr")]
    assert Method(db, copies).works.fetchall() == Method(db, copies[::-1]).works.fetchall()


def test_without_updated_date_the_folder_dates_the_copy_and_the_release(db):
    write("s/updated_date=2024-05-01/part_000.gz", [work(1, cited=1, updated_date=None)])
    write("s/updated_date=2023-01-01/part_000.gz", [work(1, cited=8, updated_date=None)])
    row = by("work_id", Method(db, "s").works)["W1"]
    assert pick(row, "citations_total", "release_date") == (1, date(2024, 5, 1))
    assert "citations_2024" in row
    assert "citations_2025" not in row


@pytest.mark.parametrize(
    "change", [{"type": "editorial"}, {"is_xpac": True}, {"cited_by_count": "?"}]
)
def test_an_old_copy_never_stands_in_for_a_new_one(db, change):
    works = [work(1, updated_date="2025-01-01"), work(1) | change, work(2)]
    assert set(by("work_id", Method(db, works).works)) == {"W2"}


def test_which_works_count(db):
    works = [
        work(1),
        work(2, type="journal-article"),
        work(3, type="review"),
        work(4, is_xpac=True),
        work(5, is_retracted=True),
        work(6, journal=None),
        work(7, year=None),
        work(8, is_paratext=True),
    ]
    assert set(by("work_id", Method(db, works).works)) == {"W1", "W2", "W3"}
    rows = by("work_id", Method(db, works, counted_types="article", exclude_retracted=False).works)
    assert {id_: row["is_retracted"] for id_, row in rows.items()} == {"W1": 0, "W2": 0, "W5": 1}


def test_the_journal_is_the_primary_source_or_else_the_first_journal(db):
    repository, second, third = (
        {"source": source(9, "repository")},
        {"source": source(2)},
        {"source": source(3)},
    )
    works = [
        work(1, primary_location=third, locations=[second, third]),
        work(2, primary_location=repository, locations=[repository, None, second, third]),
        work(3, primary_location={"source": {"id": None, "type": None}}, locations=[third]),
        work(4, primary_location=repository, locations=[repository]),
        work(5, locations=None),
    ]
    journals = {
        id_: pick(row, "journal_id") for id_, row in by("work_id", Method(db, works).works).items()
    }
    assert journals == {"W1": ("S3",), "W2": ("S2",), "W3": ("S3",), "W5": ("S1",)}


def test_a_missing_level_removes_a_work_from_that_level_only(db):
    method = Method(
        db,
        [work(1), work(2, primary_topic=topic() | {"subfield": None}), work(3, primary_topic=None)],
    )
    sizes = {
        level: by("journal_id", method.metrics(level))["S1"]["category_publications_count"]
        for level in ("field", "subfield", "topic")
    }
    assert sizes == {"field": 2, "subfield": 1, "topic": 2}
    assert db.count(method.merged) == 3


def test_a_window_leaves_out_the_year_of_publication(db):
    by_year = {2019: 1, 2020: 2, 2021: 4, 2022: 8, 2023: 16, 2025: 32, 2026: 64}
    works = [work(1, cited=200, by_year=by_year), work(2, cited=None, counts_by_year=None)]
    rows = by("work_id", Method(db, works).works)
    names = (
        "citations_total",
        *(f"citations_window_{w}y" for w in (2, 3, 5)),
        "citations_2019",
        "citations_2024",
        "has_citation_window_2y",
    )
    assert pick(rows["W1"], *names) == (200, 12, 28, 60, 1, 0, 1)
    assert pick(rows["W2"], *names) == (0,) * 7


def test_the_manifests_date_is_the_release_and_sets_the_columns(db):
    works = Method(db, write_snapshot("s", [work(1)], date="2027-01-10")).works
    years = [name for name in works.columns if name.removeprefix("citations_").isdigit()]
    assert years == [f"citations_{year}" for year in range(2012, 2028)]
    assert by("work_id", works)["W1"]["release_date"] == date(2027, 1, 10)


def test_a_date_in_the_future_is_not_the_release(db):
    future = work(2, cited=1, by_year={2023: 1, 2962: 1}, updated_date="2962-01-01")
    method = Method(db, write("a.jsonl", [work(1, updated_date="2022-05-01"), future]))
    assert (method.periods.release_date, method.periods.last_citing_year) == (
        date(2022, 5, 1),
        2022,
    )
    assert by("journal_id", method.metrics())["S1"]["window_2y_is_complete"] == 0
    alone = Method(db, write("b.jsonl", [future])).periods
    assert (alone.release_date, alone.last_citing_year) == (None, 2023)


def test_counts_beyond_32_bits_are_kept_and_summed(db):
    big = 2**31
    works = [work(n, cited=big, by_year={2021: big}) for n in (1, 2)] + [work(3, cited=2**63 - 1)]
    method = Method(db, works, [record("A", "10.1/w1", v337=[{"l": "pt", "d": "10.1/w2"}])])
    row = by("work_id", method.merged)["W1"]
    assert pick(row, "citations_total", "citations_2021", "citations_window_2y") == (2 * big,) * 3
    assert method.scan.rejects.select("reason").fetchall() == [("cited_by_count is not a count",)]
