"""SciELO's kinds of entity, parents, international outputs, versions, and work in shards."""

import pytest

from oca_assets.core.database import records
from oca_assets_tests.observatory.test_rules import columns
from oca_assets_tests.support.commands import all_rows, catalog, oca, small_run
from oca_assets_tests.support.inputs import URL, record, source, work, write, write_snapshot
from oca_assets_tests.support.method import by, pick, short
from oca_assets_tests.support.observatory import Observatory, by_, institution, ror, ror_record


def published_by(*lineage):
    host = source(
        lineage[0],
        host_organization=f"{URL}P{lineage[0]}",
        host_organization_lineage=[f"{URL}P{n}" for n in lineage],
        host_organization_lineage_names=[f"Press {n}" for n in lineage],
    )
    return {"primary_location": {"source": host}, "locations": [{"source": host}]}


def funded_by(*numbers):
    return {"funders": [{"id": f"{URL}F{n}", "ror": ror(n)} for n in numbers]}


def test_kinds_parents_and_international_outputs(db):
    brazil, chile = by_(1, institution(1, "BR")), by_(2, institution(2, "CL"))
    in_both = by_(3, institution(1, "BR"), countries=["CL"])
    works = [
        work(1, cited=4, authorships=[brazil, chile], **published_by(2, 1), **funded_by(12)),
        work(2, authorships=[in_both], **published_by(3, 2), **funded_by(10, 12)),
        work(3, cited=2, authorships=[brazil], **published_by(2, 1), **funded_by(10)),
        work(4, cited=2, language=None, **published_by(4)),
        work(5, 2021),
    ]
    dump = [
        *(record("A", "10.1/w1", v40="pt", collection=name) for name in ("scl", "spa")),
        record("B", "10.1/w2", v40="en"),
    ]
    registry = [ror_record(10, "BR"), ror_record(11, "BR", 10), ror_record(12, "BR", 11)]
    found = Observatory(db, works, dump, {"ror": registry}, min_publications=2)

    def of(kind, *names, year=2020):
        rows = found.entity_metrics.filter(f"entity_type = '{kind}' AND publication_year = {year}")
        return columns(rows, "entity_id", *names)

    figures = ("outputs_count", "mncs_all_time", "international_pct")
    assert of("collection", *figures) == {"scl": (2, 1, 100), "spa": (1, 2, 100)}
    assert of("language", *figures) == {"pt": (1, 2, 100), "en": (2, 0.5, 50)}
    assert of("scielo_language", *figures) == {"pt": (1, 2, 100), "en": (1, 0, 100)}
    assert of("scielo", *figures) == {"scielo": (2, 1, 100), "other": (2, 1, 0)}
    assert of("scielo", "outputs_count", year=2021) == {}
    assert of("country", "outputs_count", "international_count") == {"BR": (3, 2), "CL": (2, 2)}

    assert of("publisher", "entity_name", "outputs_count") == {
        f"P{n}": (f"Press {n}", count) for n, count in ((1, 3), (2, 3), (3, 1), (4, 1))
    }
    assert of("funder", "outputs_count") == {"F10": (3,), "F12": (2,)}
    inherited = found.output_entities.filter("is_inherited = 1 AND entity_type <> 'institution'")
    assert sorted(pick(row, "output_id", "entity_id") for row in records(inherited)) == [
        *(("W1", "F10"), ("W1", "P1"), ("W2", "P1"), ("W2", "P2"), ("W3", "P1"))
    ]
    partners = found.collaborations.filter(f"entity_id = '{URL}F12'")
    assert set(by("partner_id", partners)) == {"BR", "CL", "I1", "I2", "P1", "P2", "P3", "S1"}

    # Chile has scores of 2 and 0, and a quarter of the resamples draw either one twice.
    ends = [f"{c}mncs_all_time_{side}" for c in ("", "fractional_") for side in ("lower", "upper")]
    assert of("country", *ends)["CL"] == (0, 2, 0, 2)
    # With one output, it is not comparable.
    assert of("institution", "is_comparable", *ends)["I2"] == (0, None, None, None, None)
    assert of("collection", *ends)["scl"] == (0, 2, None, None)
    assert set(of("author", *ends).values()) == {(None,) * 4}


@pytest.mark.slow
@pytest.mark.parametrize("is_large", [False, True])
def test_an_output_has_the_authors_of_its_first_version_with_any(budget, is_large):
    def versions(name, first, second):
        return record(name, f"10.1/w{first}", v337=[{"l": "pt", "d": f"10.1/w{second}"}])

    works = [
        # The authors are on a version of a year that is not built, or of another that is.
        *(work(1, **funded_by(1)), work(2, 2022, authorships=[by_(2)], **funded_by(2))),
        *(work(3), work(4, 2019, authorships=[by_(4)])),
        *(work(5, authorships=[by_(5)]), work(6, authorships=[by_(5), by_(6)])),
        *(work(7, 2019), work(8, 2019, doi="10.1/w7", title="Work 7", authorships=[by_(8)])),
        work(9, 2019, authorships=[by_(9)]),
    ]
    dump = write("dump.jsonl", [versions("A", 1, 2), versions("B", 3, 4), versions("C", 5, 6)])
    if is_large:
        budget(1, most_shards=2)
    inputs = write_snapshot("snapshot", works), "--observatory", "--scielo", dump
    oca(*small_run("home", *inputs, years=(2019, 2020)))

    rows = catalog("home", "FROM output_entities WHERE entity_type IN ('author', 'funder')")
    assert sorted(pick(row, "output_id", "publication_year", "entity_id") for row in rows) == [
        *(("W1", 2020, "A2"), ("W1", 2020, "F1"), ("W1", 2020, "F2"), ("W3", 2020, "A4")),
        *(("W5", 2020, "A5"), ("W7", 2019, "A8"), ("W9", 2019, "A9")),
    ]


def test_large_years_are_counted_apart_with_the_same_rows(monkeypatch):
    def team(n):
        return [by_(k, institution(k % 3, "BR" if k % 2 else "CL")) for k in range(1, 2 + n % 5)]

    works = [work(n, 2019 + n % 3, 1 + n % 2, n, authorships=team(n)) for n in range(1, 91)]
    inputs = write_snapshot("snapshot", works), "--observatory"
    oca(*small_run("together", *inputs, years=(2019, 2021)))
    monkeypatch.setattr("oca_assets.core.shards._ROWS_OF_SMALL_YEARS", 1)
    oca(*small_run("apart", *inputs, years=(2019, 2021)))

    rows = all_rows("apart")
    assert rows == all_rows("together")
    first = [row for row in rows["entity_metrics"] if row["entity_id"] == f"{URL}A1"]
    assert sorted(pick(row, "publication_year", "outputs_count") for row in first) == [
        *((2019, 30), (2020, 30), (2021, 30))
    ]


def test_a_publisher_has_the_real_outputs_of_its_imprints(db, real_data):
    found = Observatory(db, real_data / "openalex", start_year=2000, end_year=2026)
    rows = records(found.output_entities.filter("entity_name = 'Springer Nature'"))
    assert {short(row["entity_id"]) for row in rows} == {"P4310319965"}
    # Counted in the records: 8 name it, and 87 name a publisher whose lineage has it.
    assert (len(rows), sum(not row["is_inherited"] for row in rows)) == (95, 8)
