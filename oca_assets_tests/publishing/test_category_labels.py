"""Categories that share a name."""

from oca_assets.publishing.category_labels import category_labels
from oca_assets_tests.support.inputs import URL


def test_a_shared_name_gets_its_field_or_else_its_id(db):
    subfields = {
        1: ("Genetics", "Medicine", "Genetics (Medicine)"),
        2: ("Genetics", "Biochemistry", "Genetics (Biochemistry)"),
        3: ("Surgery", "Medicine", "Surgery"),
        4: ("Other", "Medicine", "Other (subfields/4)"),
        5: ("Other", "Medicine", "Other (subfields/5)"),
        6: ("Other", None, "Other (subfields/6)"),
        7: (None, "Medicine", "subfields/7"),
    }
    texts = dict.fromkeys(("journal_id", "subfield_id", "subfield", "field"), "VARCHAR")
    columns = texts | {"publication_year": "INTEGER"}
    rows = [
        dict(zip(columns, ("S1", f"{URL}subfields/{n}", name, field, year), strict=True))
        for n, (name, field, _) in subfields.items()
        for year in (2020, 2021)
    ]
    merged = db.from_records(rows, columns)
    metrics = merged.select(
        "subfield_id AS category_openalex_id, subfield AS category_id, publication_year"
    )
    assert dict(category_labels(db, metrics, merged, "subfield").fetchall()) == {
        f"{URL}subfields/{n}": label for n, (_, _, label) in subfields.items()
    }
