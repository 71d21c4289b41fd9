"""The snapshot's folders beside the works."""

import gzip
import json
from datetime import date, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from oca_assets.core.errors import InputError
from oca_assets.schema.entities import NO_SUCH_FOLDER, OPENALEX_ENTITY_TABLES, folder_of
from oca_assets_tests.support.commands import file_versions
from oca_assets_tests.support.entities import PART, entity, load_entities, write_entities
from oca_assets_tests.support.inputs import URL, work, write, write_manifest, write_snapshot
from oca_assets_tests.support.method import Method, by


@pytest.fixture
def snapshot():
    return write_snapshot("openalex", [work(1)])


def read(db, snapshot, name, cache=None):
    rows, loaded = load_entities(db, snapshot, name, cache)
    found = by("id", rows)
    rejected = db.count(loaded.rejects) if loaded.rejects is not None else 0
    assert loaded.read == len(found) + sum(loaded.filtered.values()) + rejected
    return found, loaded


@pytest.mark.parametrize(
    ("given", "works", "funders"),
    [
        ("s", "s/data/works", "s/data/funders"),
        ("s/data/jsonl/works", "s/data/jsonl/works", "s/data/jsonl/funders"),
        ("s", "s/data/parquet/works", "s/data/jsonl/funders"),
        ("s", "s/works", "s/funders"),
        ("s", "s", "s/funders"),
    ],
)
def test_a_folder_is_found_in_every_layout_and_is_never_taken_for_works(db, given, works, funders):
    write(f"{works}/part.gz", [work(1)])
    write(f"{funders}/part.gz", [entity("F1"), entity("F2")])
    rows, loaded = read(db, given, "funders")
    assert (set(rows), loaded.warnings) == ({"F1", "F2"}, [])
    scan = Method(db, given).scan
    assert (scan.read, scan.warnings) == (1, [])


def test_works_sorted_into_a_folder_of_an_entitys_name_stay_works(db):
    write("s/topics/dengue.json", [work(1), work(2)])
    assert Method(db, "s").scan.read == 2
    assert read(db, "s", "topics")[1].warnings == [NO_SUCH_FOLDER]


def test_the_manifest_decides_which_files_are_read(db, snapshot):
    folder = Path(write_entities(snapshot, topics=[entity("T1")]), "data/jsonl/topics")
    write_manifest(folder, "2026-05-31")
    write(folder / "updated_date=2026-01-01/part_0000.gz", [entity("T2")])
    rows, loaded = read(db, snapshot, "topics")
    assert set(rows) == {"T1"}
    assert "does not list it: updated_date=2026-01-01/part_0000.gz" in loaded.warnings[0]
    assert "2026-05-31, but the works' of 2026-06-30" in loaded.warnings[1]
    (folder / PART).unlink()
    with pytest.raises(InputError, match=r"topics/updated_date=2026-03-01.* manifest but missing"):
        read(db, snapshot, "topics")


def test_only_the_newest_copy_of_a_real_author_is_kept(db, snapshot):
    folder = Path(snapshot, "data/jsonl/authors")
    write(
        folder / "updated_date=2026-02-01/part_0000.gz",
        [
            entity("A1", display_name="New", updated_date="2026-04-01T08:00:00.000Z"),
            entity("A2", display_name="Old"),
            *map(entity, ("A3", "A4", "A5", "A9999999999", "A5317838346")),
        ],
    )
    write(
        folder / PART,
        [
            entity("A1", display_name="Old", updated_date="2026-03-01"),
            entity("A2", display_name="New"),  # dated by its folder
            entity("A3", works_count="many"),  # an old copy must not stand in for it
        ],
    )
    write(folder / "deleted_ids.csv.gz", f"author_id,deleted_date\n{URL}A4,2026-01-01\n")
    write(folder / "../merged_ids/authors/1.csv.gz", "merge_date,id,merge_into_id\n2023,A5,A1\n")
    rows, loaded = read(db, snapshot, "authors")
    assert {key: row["display_name"] for key, row in rows.items()} == {"A1": "New", "A2": "New"}
    assert loaded.filtered == {"deleted": 1, "merged away": 1, "older copy": 3, "placeholder": 2}


def test_a_bad_record_is_listed_and_costs_no_other(db, snapshot):
    bad = [
        (b"{not json\n", "not valid JSON in UTF-8"),
        (entity("W3"), "id is not an id of OpenAlex's institutions"),
        (entity("I4", created_date="soon"), "created_date has a value of the wrong type"),
        (entity("I5", geo={"latitude": "north"}), "geo has a value of the wrong type"),
        (entity("I6", geo=[1, 2]), "geo has a value of the wrong type"),
        (entity("I7", counts_by_year=7), "counts_by_year has a value of the wrong type"),
        (entity("I9", topics=["T1"]), "topics has a value of the wrong type"),
        (entity("I8", display_name={"en": "x"}), "display_name has a value of the wrong type"),
    ]
    records = [entity("I1"), *(record for record, _ in bad), entity("I4389424196")]
    rows, loaded = read(db, write_entities(snapshot, institutions=records), "institutions")
    assert (set(rows), loaded.filtered) == ({"I1"}, {"placeholder": 1})
    assert loaded.rejects.order("position").fetchall() == [
        (f"institutions/{PART}", line, reason) for line, (_, reason) in enumerate(bad, 2)
    ]


def test_a_folder_of_empty_files_is_reported(db, snapshot):
    rows, loaded = read(db, write_entities(snapshot, authors=[]), "authors")
    assert (rows, loaded.warnings) == ({}, ["its files hold no records"])


def test_a_folder_of_another_kind_stops_the_run(db, snapshot):
    write_entities(snapshot, awards=[entity(f"F{n}") for n in range(20)])
    with pytest.raises(InputError, match="20 of 20 records are unusable"):
        read(db, snapshot, "awards")


def test_old_and_new_spellings_give_the_same_row(db, snapshot):
    place = {"id": f"{URL}I1", "display_name": "University"}
    spellings = {
        ("funders", "F"): (
            {
                "grants_count": 3,
                "ids": {"crossref": 5011.0, "doi": "https://doi.org/10.13039/5011"},
            },
            {"awards_count": 3, "ids": {"crossref": "5011", "doi": "10.13039/5011"}},
        ),
        ("authors", "A"): (
            {"last_known_institution": place, "x_concepts": [{"id": f"{URL}C7"}]},
            {"last_known_institutions": [place, None], "x_concepts": [{"id": 7}]},
        ),
        ("sources", "S"): (
            {
                "issn": "0000-0001",
                "ids": {"mag": 12, "issn": "0000-0001"},
                "created_date": "2016-06-24",
            },
            {"issn": ["0000-0001"], "ids": {"mag": "12"}, "created_date": "2016-06-24T00:00:00"},
        ),
        ("institutions", "I"): (
            {"ids": {"mag": 12.0}, "display_name_acronyms": "[U] 1", "roles": [{"id": "F1"}]},
            {"ids": {"mag": "12"}, "display_name_acronyms": ["[U] 1"], "roles": {"id": "F1"}},
        ),
        ("publishers", "P"): (
            {"parent_publisher": f"{URL}P9", "alternate_titles": '["A", "B"]', "lineage": ""},
            {"parent_publisher": {"id": f"{URL}P9"}, "alternate_titles": ["A", "B"], "lineage": []},
        ),
        ("subfields", "subfields/"): (
            {"id": 1, "field": {"id": 17}},
            {"field": {"id": f"{URL}fields/17"}},
        ),
    }
    for (name, prefix), (old, new) in spellings.items():
        write_entities(
            snapshot, **{name: [entity(f"{prefix}1", **old), entity(f"{prefix}2", **new)]}
        )
        rows, _ = read(db, snapshot, name)
        for key in new:
            assert rows[f"{prefix}1"][key] == rows[f"{prefix}2"][key] is not None, (name, key)


def test_parquet_and_api_pages_give_the_rows_of_json_lines(db, snapshot):
    record = entity(
        "P1",
        ids={"openalex": f"{URL}P1", "ror": "https://ror.org/0117jxy09"},
        counts_by_year=[{"year": 2025, "works_count": 2, "cited_by_count": 5}],
        updated_date="2026-03-18T04:01:09",
    )
    expected, _ = read(db, write_entities(snapshot, publishers=[record]), "publishers")
    assert expected["P1"]["ids"]["ror"] == "https://ror.org/0117jxy09"
    assert expected["P1"]["updated_date"] == datetime(2026, 3, 18, 4, 1, 9)

    write("pages/publishers/1.json", json.dumps({"meta": {}, "results": [record]}, indent=2))
    table = pa.Table.from_pylist([record]).drop_columns(["ids", "updated_date"])
    ids = pa.array([list(record["ids"].items())], pa.map_(pa.string(), pa.string()))
    moment = pa.array([datetime(2026, 3, 18, 4, 1, 9)], pa.timestamp("us", "UTC"))
    Path("parquet/publishers").mkdir(parents=True)
    table = table.append_column("ids", ids).append_column("updated_date", moment)
    pq.write_table(table, "parquet/publishers/part_0000.parquet")
    for root in ("pages", "parquet"):
        write(f"{root}/works.jsonl", [work(1)])
        assert read(db, root, "publishers")[0] == expected


def test_only_a_changed_file_is_read_again(db, snapshot):
    for number in (1, 2):
        write(f"{snapshot}/data/jsonl/keywords/{number}.gz", [entity(f"keywords/word-{number}")])
    read(db, snapshot, "keywords", "cache")
    before = file_versions("cache")
    write(f"{snapshot}/data/jsonl/keywords/2.gz", [entity("keywords/são-paulo")])
    rows, _ = read(db, snapshot, "keywords", "cache")
    assert set(rows) == {"keywords/word-1", "keywords/são-paulo"}
    assert len(file_versions("cache").items() - before.items()) == 1


def is_part_of(ours, theirs):
    """Whether each value that was kept is the record's, be it as text, a URL or a date."""
    if isinstance(ours, dict):
        return all(is_part_of(ours[key], theirs[key]) for key in ours.keys() & theirs.keys())
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(is_part_of, ours, theirs))
    if isinstance(ours, date):
        return datetime.fromisoformat(theirs).isoformat().startswith(ours.isoformat())
    return ours in (theirs, str(theirs), f"{URL}C{theirs}") or f"https://doi.org/{ours}" == theirs


@pytest.mark.parametrize("table", OPENALEX_ENTITY_TABLES, ids=folder_of)
def test_real_records_of_2023_and_2026_keep_their_values(db, snapshot, real_data, table):
    name = folder_of(table)
    records = [json.loads((real_data / f"entities/{name[:-1]}_2026.json").read_text())]
    if (old := real_data / f"entities/{name}_2023.jsonl.gz").exists():
        records += map(json.loads, gzip.decompress(old.read_bytes()).splitlines())
    rows, _ = read(db, write_entities(snapshot, **{name: records}), name)
    assert len(rows) == len(records)
    for record in records:
        row = rows[record["id"].removeprefix(URL)]
        assert is_part_of(row, record), record["id"]
