"""The Funder Registry, in RDF and as a list of names."""

from collections import Counter
from pathlib import Path

import pytest

from oca_assets.core.database import records
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location
from oca_assets.sample.xml_forms import funder_concept, funder_registry
from oca_assets.schema.linked import FUNDER_REGISTRY
from oca_assets.sources.funder_registry.dump import REGISTRY_DUMP
from oca_assets_tests.support.inputs import write

DOI = "https://doi.org/10.13039/"
NAME_LIST = f"""uri,primary_name_display,replaced
{DOI}1,""Plan 1" of A, B and Ç",
{DOI}2,"Fund 2",R
"""


def load(db, path):
    return REGISTRY_DUMP.at(Location.parse(path)).load(db, Path.cwd())


def funders(loaded):
    rows = records(FUNDER_REGISTRY.cast(loaded.rows))
    return {int(row.pop("funder_doi").removeprefix(DOI)): row for row in rows}


def adding(xml, concept):
    return concept.replace("</skos:Concept>", f"{xml}</skos:Concept>")


def test_a_concept(db):
    links = {
        "skos:broader": [2],
        "skos:narrower": [3],
        "svf:renamedAs": [4, 5],
        "dct:replaces": [6],
    }
    links |= {"dct:isReplacedBy": [4], "svf:incorporatedInto": [7], "svf:splitInto": [8]}
    more = """
        <skosxl:altLabel><skosxl:Label>
            <skosxl:literalForm>Fundo 1</skosxl:literalForm>
        </skosxl:Label></skosxl:altLabel>
        <skosxl:altLabel><skosxl:Label xmlns:any="http://data.crossref.org/fundingdata/terms">
            <skosxl:literalForm>F1</skosxl:literalForm><any:usageFlag rdf:resource="v/abbrevName"/>
        </skosxl:Label></skosxl:altLabel>
        <svf:fundingBodySubType>academic</svf:fundingBodySubType>
        <status xmlns="http://data.crossref.org/fundingdata/terms" rdf:resource="v/Deprecated"/>
    """
    registry = funder_registry([adding(more, funder_concept(1, "Fund & 1", "bra", "pri", links))])
    assert funders(load(db, write("registry.rdf.gz", f"\n  {registry}"))) == {
        1: {
            "name": "Fund & 1",
            "other_names": ["Fundo 1"],
            "abbreviations": ["F1"],
            "country_code": "BR",
            "funder_kind": "private",
            "funder_subtype": "academic",
            "parents": [f"{DOI}2"],
            "successors": [f"{DOI}{number}" for number in (4, 5, 7, 8)],
            "is_deprecated": 1,
        }
    }


def test_the_country_comes_from_the_address_or_from_geonames(db):
    chile = '<svf:country rdf:resource="https://sws.geonames.org/3895114/"/>'
    concepts = [
        funder_concept(1, "A", "NA"),
        adding(chile, funder_concept(2, "B")),
        adding(chile, funder_concept(3, "C", "n/a")),
        adding(chile.replace("3895114", "1"), funder_concept(4, "D")),
    ]
    found = funders(load(db, write("registry.rdf", funder_registry(concepts))))
    assert {n: row["country_code"] for n, row in found.items()} == {
        1: "NA",
        2: "CL",
        3: "CL",
        4: None,
    }


def test_every_concept_is_accounted_for(db):
    concepts = [
        funder_concept(1, "Fund 1", kind="gov"),
        funder_concept(3, ""),
        funder_concept("x", "X"),
    ]
    write("both/registry.rdf", funder_registry(concepts))
    write("both/funderNames.csv", NAME_LIST)
    loaded = load(db, "both")
    assert {n: row["funder_kind"] for n, row in funders(loaded).items()} == {
        1: "government",
        2: None,
    }
    assert (loaded.read, loaded.filtered) == (5, {"older copy": 1})
    assert sorted(loaded.rejects.fetchall()) == [
        ("registry.rdf", 2, "it has no preferred name"),
        ("registry.rdf", 3, "its id is not a DOI of the Funder Registry"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        NAME_LIST,
        NAME_LIST.replace("\n", ",more\n"),
        NAME_LIST.replace("\n", "\r\n").encode("utf-16"),
        f'uri;primary_name_display;replaced\n{DOI}1;"""Plan 1"" of A, B and Ç";\n'
        f"{DOI}2;Fund 2;R\n;;",
    ],
    ids=["published", "another column", "utf-16", "from a spreadsheet"],
)
def test_the_list_of_names(db, content):
    found = funders(load(db, write("names.csv", content)))
    assert {n: (row["name"], row["is_deprecated"]) for n, row in found.items()} == {
        1: ('"Plan 1" of A, B and Ç', 0),
        2: ("Fund 2", 1),
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (funder_registry([funder_concept(1, "A")])[:-5], "is truncated"),
        ('{"id": 1}', "is not valid XML"),
        ("<html><body>Sign in</body></html>", "holds no records"),
    ],
    ids=range(3),
)
def test_another_file_is_refused(db, content, message):
    with pytest.raises(InputError, match=f"registry.rdf: .*{message}"):
        load(db, write("registry.rdf", content))


def test_real_records(db, real_data):
    found = funders(load(db, real_data / "entities/funder_registry.rdf")).values()
    assert Counter(row["country_code"] for row in found) == {"BR": 198, "US": 88, "IE": 1}
    assert Counter(row["funder_kind"] for row in found) == {"government": 181, "private": 106}
    assert sum(len(row["parents"]) for row in found) == 68
    assert sum(len(row["abbreviations"]) for row in found) == 252
    listed = funders(load(db, real_data / "entities/funder_names.csv"))
    assert len(listed) == 11
    assert listed[100017373]["name"].startswith('"13th Five-Year" Plan of')
