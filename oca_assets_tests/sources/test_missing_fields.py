"""What is missing from OpenAlex's works, or is of the wrong shape, never reads as zero."""

import pytest

from oca_assets.core.errors import InputError
from oca_assets_tests.support.inputs import source, work, write, write_parquet, write_snapshot
from oca_assets_tests.support.method import Method, by

REPOSITORY = {"source": source(9, "repository")}
WHOLE = work(
    1,
    cited=5,
    by_year={2021: 5},
    primary_location=REPOSITORY,
    locations=[REPOSITORY, {"source": source(1)}],
)


def without(*fields, **more):
    return {key: value for key, value in (WHOLE | more).items() if key not in fields}


@pytest.mark.parametrize(
    "field",
    [
        *("cited_by_count", "counts_by_year", "type", "publication_year", "doi"),
        *("primary_topic", "primary_location and no locations"),
    ],
)
def test_one_file_saved_without_a_needed_field_stops_the_scan(db, field):
    write("saved/a.jsonl", [work(2)])
    write("saved/b.json", [{"meta": {}, "results": [without(*field.split())]}])
    with pytest.raises(InputError, match=rf"b\.json: its works have no {field}\. "):
        _ = Method(db, "saved", scielo="articles.jsonl").scan


def test_so_does_a_parquet_file_a_release_or_one_of_its_parts(db):
    write_parquet("saved/a.parquet", [without("counts_by_year", "type")])
    inputs = {
        r"a\.parquet: its works have no counts_by_year and no type": "saved",
        "works: its works have no primary_topic": write_snapshot("s", [without("primary_topic")]),
        r"part_0001\.gz: its works have no counts_by_year": write_snapshot(
            "t", [work(2)], [without(counts_by_year=None)]
        ),
    }
    for message, path in inputs.items():
        with pytest.raises(InputError, match=message):
            _ = Method(db, path).scan


def test_a_key_may_be_absent_where_that_changes_nothing(db):
    harmless = [
        [without("counts_by_year", cited_by_count=0)],
        [without("primary_topic", topics=[])],
        [without("primary_topic", "primary_location", "locations", updated_date="2021-11-03")],
        [without("locations", primary_location={"source": source(1)})],
        [without("doi", ids={"openalex": WHOLE["id"]})],
        [without(primary_topic=None, publication_year=None, doi=None)],
        [without("primary_topic", "counts_by_year"), WHOLE],
    ]
    for number, works in enumerate(harmless):
        write(f"saved/{number}.jsonl", works)
    assert Method(db, "saved", scielo="articles.jsonl").scan.read == 8
    assert Method(db, write_snapshot("s", [without("primary_topic")], [work(2)])).scan.read == 2


def test_works_with_few_keys_are_read(db):
    few = without("doi", "locations", "updated_date", primary_location={"source": source(1)})
    files = {
        "journal": [few],
        "uncited": [without("cited_by_count", counts_by_year=[])],
        "book": [without("primary_topic", "primary_location", "locations", type="book")],
        "unclassified": [without("primary_topic", primary_location=None, locations=[])],
    }
    for name, works in files.items():
        write(f"saved/{name}.jsonl", works)
    scan = Method(db, "saved", observatory=True).scan
    assert (scan.read, scan.warnings) == (4, [])
    parts = [work(2)], [without("cited_by_count", "counts_by_year")]
    old = [without("counts_by_year", publication_year=1990)]
    assert Method(db, write_snapshot("s", *parts, old)).scan.warnings == []


def test_a_file_is_judged_on_all_its_works_in_any_order(db):
    works = [without("primary_topic")] * 1001 + [WHOLE | {"primary_topic": None}]
    assert Method(db, write("a.jsonl", works)).scan.read == 1002
    works = [without("counts_by_year", cited_by_count=0)] * 1001 + [without("counts_by_year")]
    with pytest.raises(InputError, match="its works have no counts_by_year"):
        _ = Method(db, write("b.jsonl", works)).scan


def test_a_gap_that_leaves_figures_to_compute_is_named(db):
    write("saved/a.jsonl", [work(2, cited=1, by_year={2021: 1}), without("counts_by_year")])
    write("saved/b.jsonl", [without("locations")])
    locations, years = Method(db, "saved").scan.warnings
    assert "b.jsonl: its works have no locations" in locations
    assert "counts_by_year is missing from 1 of" in years
    assert years.endswith(": a.jsonl")


def test_an_entry_of_counts_by_year_of_a_wrong_shape_is_a_reject(db):
    wrong = [
        *({"year": 2021, "count": 5}, {"2021": 5}, {"cited_by_count": 5}, [2021, 5], 5, "2021:5"),
        *({"year": 2021, "cited_by_count": count} for count in (None, 2.5, -1)),
        {"year": 21, "cited_by_count": 5},
    ]
    good = [{"year": "2021", "cited_by_count": "3"}, None, {"year": 2022, "cited_by_count": 0}]
    works = [work(n, counts_by_year=[*good, entry]) for n, entry in enumerate(wrong, 2)]
    method = Method(db, [work(1, cited=3, counts_by_year=good), *works])
    assert {
        id_: row["citations_window_2y"] for id_, row in by("work_id", method.works).items()
    } == {"W1": 3}
    reasons = method.scan.rejects.select("reason").fetchall()
    assert reasons == [("counts_by_year has an entry that is not a year and a count",)] * len(wrong)


def test_a_location_that_was_saved_as_text_is_a_reject(db):
    works = [work(1), work(2, primary_location="S1", locations=[]), work(3, journal=None)]
    rejects = Method(db, works).scan.rejects.select("position, reason").fetchall()
    assert rejects == [(2, "primary_location is not an object")]
