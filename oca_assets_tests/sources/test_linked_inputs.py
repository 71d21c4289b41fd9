"""The forms of the observatory's dumps."""

import json
import zipfile
from pathlib import Path

import pytest

from oca_assets.core.errors import InputError
from oca_assets.core.files import Location
from oca_assets.schema import linked
from oca_assets.sources.groups import load_groups
from oca_assets.sources.linked.dumps import LinkedDump
from oca_assets_tests.support.inputs import write

ITEMS = [
    {
        "DOI": "10.1/A",
        "is-referenced-by-count": 3,
        "references-count": 40,
        "indexed": {"date-time": "2025-01-01"},
    },
    {"DOI": "10.1/a", "is-referenced-by-count": 9, "indexed": {"date-time": "2024-01-01"}},
    {"DOI": "none"},
]


def load(db, table, path):
    return LinkedDump(table, Location.parse(path), Path("cache").absolute()).load(db, Path.cwd())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("0.jsonl.gz", ITEMS),
        ("0.json.gz", json.dumps({"items": ITEMS}, indent=2)),
        ("0.json", json.dumps({"status": "ok", "message": {"total-results": 3, "items": ITEMS}})),
        ("0.json", json.dumps(ITEMS)),
    ],
    ids=["lines", "items", "api", "array"],
)
def test_crossref(db, name, content):
    write(f"crossref/{name}", content)
    write("crossref/README.txt", "not a record")
    loaded = load(db, linked.CROSSREF, "crossref")
    assert loaded.rows.select("doi, citations_crossref").fetchall() == [("10.1/a", 3)]
    assert (loaded.read, loaded.filtered) == (3, {"older copy": 1})
    assert loaded.rejects.fetchall() == [(name, 3, "DOI is not a DOI")]


def test_rors_zip(db):
    record = {
        "id": "https://ror.org/02mgtg880",
        "names": [{"value": "Name", "types": ["label", "ror_display"]}],
        "external_ids": [{"type": "fundref", "all": ["5"]}],
    }
    with zipfile.ZipFile("ror.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("v1.json", json.dumps([{"id": record["id"], "name": "Old schema"}]))
        archive.writestr("v1_schema_v2.json", json.dumps([record]))
        archive.writestr("v1.csv", "id\n")
    assert load(db, linked.ROR, "ror.zip").rows.select("name, funder_dois").fetchall() == [
        ("Name", ["https://doi.org/10.13039/5"])
    ]
    with pytest.raises(InputError, match=r"cut\.zip: truncated or corrupt"):
        load(db, linked.ROR, write("cut.zip", Path("ror.zip").read_bytes()[:-30]))


def test_a_work_that_cites_itself_is_not_cited(db):
    text = """citing,cited
        10.1/A,https://doi.org/10.1/a
        omid:br/1,omid:br/1 doi:10.1/a
        omid:br/12,omid:br/1 doi:10.1/a
        10.1/b,10.1/b
    """
    loaded = load(db, linked.OPENCITATIONS, write("oc.csv", text.strip()))
    assert loaded.rows.select("doi, records_count").fetchall() == [("10.1/a", 1)]
    assert (loaded.read, loaded.filtered) == (4, {"cites itself": 3})


def test_a_wrong_group_member_is_named(db):
    with pytest.raises(InputError, match=r"row 3, column B \(ror\): 'USP' is not a ROR id"):
        load_groups(db, write("g.csv", "group,ror\nA,036rp1748\nA,USP\n"))
