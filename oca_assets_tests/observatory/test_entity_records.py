"""What OpenAlex's own records of institutions and publishers add to what the works say."""

from oca_assets_tests.support.entities import entity, load_entities, write_entities
from oca_assets_tests.support.inputs import URL, source, work, write_snapshot
from oca_assets_tests.support.method import by, pick
from oca_assets_tests.support.observatory import Observatory, by_, institution, ror, ror_record


def observatory(db, works, given=(), institutions=(), publishers=()):
    snapshot = write_snapshot("s", works)
    write_entities(snapshot, institutions=institutions, publishers=publishers)
    names = ("institutions", "publishers")
    loaded = {f"openalex_{name}": db.store(load_entities(db, snapshot, name)[0]) for name in names}
    return Observatory(db, snapshot, given=loaded | dict(given))


def test_a_parent_that_no_work_names_has_its_name(db):
    records = [
        institution(1, "BR", 2, 3) | {"display_name": "Not as the works have it"},
        institution(2, "BR", 3, 4) | {"associated_institutions": [institution(3, "PT")]},
        institution(4, "US", 2),  # in a cycle, and only in its child's own lineage
        institution(9, "CL"),  # nothing to do with these works
    ]
    works = [work(1, authorships=[by_(1, institution(1, "BR", 2, 3))])]
    rows = observatory(db, works, institutions=records).output_entities.filter(
        "entity_type = 'institution'"
    )
    assert {
        key: pick(row, "entity_name", "is_inherited") for key, row in by("entity_id", rows).items()
    } == {"I1": ("Inst 1", 0), "I2": ("Inst 2", 1), "I3": ("Inst 3", 1)}


def test_a_parent_in_both_openalex_and_ror_is_one_institution(db):
    works = [work(1, authorships=[by_(1, institution(1, "BR", 2))])]
    registry = {"ror": [ror_record(1, "BR", 2), ror_record(2, "BR")]}
    found = observatory(db, works, registry, institutions=[institution(2, "BR")])
    rows = by("entity_id", found.organisations.filter("entity_type = 'institution'"))
    assert {key: row["ror"] for key, row in rows.items()} == {"I1": ror(1), "I2": ror(2)}


def test_a_publisher_counts_for_the_parents_in_its_record(db):
    location = {"source": source(1, host_organization=f"{URL}P1")}
    works = [work(1, primary_location=location, locations=[location])]
    records = [
        entity("P1", lineage=[f"{URL}P1", f"{URL}P2"]),
        entity("P2", parent_publisher={"id": f"{URL}P3", "display_name": "The group"}),
        entity("P4", lineage=[f"{URL}P4", f"{URL}P2"]),
    ]
    rows = observatory(db, works, publishers=records).output_entities.filter(
        "entity_type = 'publisher'"
    )
    assert {
        key: pick(row, "entity_name", "is_inherited") for key, row in by("entity_id", rows).items()
    } == {"P1": ("Press 1", 0), "P2": ("Name of P2", 1), "P3": ("The group", 1)}
