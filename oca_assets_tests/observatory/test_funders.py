"""What the Funder Registry adds: countries, kinds, parents, successors and funded counts."""

from oca_assets.core.database import records
from oca_assets.sample.xml_forms import funder_concept, funder_registry
from oca_assets.schema.people import FUNDED_COUNTS
from oca_assets_tests.support.inputs import URL, work, write
from oca_assets_tests.support.method import pick
from oca_assets_tests.support.observatory import Observatory, by_, institution, ror, ror_record

DOI = "https://doi.org/10.13039/"
COUNTS = [column.name for column in FUNDED_COUNTS]


def funder(number, name=None, **more):
    return {"id": f"{URL}F{number}", "display_name": name or f"Fund {number}"} | more


def concept(number, country="bra", kind="gov", name=None, **links):
    by_element = {
        ("skos:" if link == "broader" else "svf:") + link: to for link, to in links.items()
    }
    return funder_concept(number, name or f"Fund {number}", country, kind, by_element)


def registry(*concepts):
    return write("registry.rdf", funder_registry(concepts)).absolute()


def brief(url):
    return url and url.removeprefix(URL).removeprefix(DOI)


def funders(found, *names):
    rows = records(found.organisations.filter("entity_type = 'funder'"))
    return {brief(row["entity_id"]): pick(row, *names) for row in rows}


def test_which_concept_a_funder_is(db):
    named = [
        funder(1, "Linked by OpenAlex", ror=ror(1)),
        funder(2, "An agency", ror=ror(2)),  # whose ROR record lists its department first
        funder(3, "FUND 3"),
        funder(4, "Ministry of Health"),  # there are two
        funder(6, ror=ror(6)),  # of another country, says ROR
        funder(7),  # its link leads to a concept that this release lacks
        funder(8, "A department", ror=ror(2)),
    ]
    concepts = [
        *(concept(1, "chl", "pri"), concept(20, name="A department", broader=[21]), concept(21)),
        *(concept(3), concept(4, name="Ministry of Health"), concept(6), concept(7), concept(9)),
        concept(5, "chl", name="Ministry of Health"),
    ]
    given = {
        "funder_registry": registry(*concepts),
        "ror": [
            ror_record(1, "BR") | {"external_ids": [{"type": "fundref", "all": ["3"]}]},
            ror_record(2, "BR") | {"external_ids": [{"type": "fundref", "all": ["20", "21"]}]},
            ror_record(6, "PT"),
        ],
        "crossref": [
            {
                "DOI": "10.1/w1",
                "funder": [{"DOI": f"10.13039/{n}", "name": "Misspelt"} for n in (1, 9)],
            }
        ],
        "openalex_funders": db.from_records(
            [{"id": f"{URL}F{f}", "ids": {"crossref": n}} for f, n in ((1, "1"), (7, "404"))],
            {"id": "TEXT", "country_code": "TEXT", "ids": "STRUCT(crossref TEXT, doi TEXT)"},
        ),
    }
    found = Observatory(db, [work(1, funders=named)], given=given)
    assert funders(found, "funder_doi", "country_code", "funder_kind") == {
        "F1": (f"{DOI}1", "CL", "private"),
        "F2": (f"{DOI}21", "BR", "government"),
        "F3": (f"{DOI}3", "BR", "government"),
        "F4": (None, None, None),
        "F6": (None, "PT", None),
        "F7": (None, None, None),
        "F8": (f"{DOI}20", "BR", "government"),
        "9": (f"{DOI}9", "BR", "government"),
    }
    names = funders(found, "entity_name", "ror")
    assert (names["F2"], names["9"]) == (("An agency", ror(2)), ("Fund 9", None))


def test_parents_and_successors(db):
    concepts = [
        *(concept(1, broader=[2]), concept(2, broader=[3]), concept(3, renamedAs=[4]), concept(4)),
        *(concept(5, renamedAs=[6]), concept(6, incorporatedInto=[1])),
        *(concept(7, renamedAs=[8]), concept(8, renamedAs=[7])),
        concept(9, splitInto=[1, 7], broader=[404]),
        concept(10, renamedAs=[404], narrower=[1]),
    ]
    works = [work(n, funders=[funder(n)]) for n in (1, 5, 7, 8, 9, 10)]
    works.append(work(11, funders=[funder(1), funder(5)]))
    found = Observatory(db, works, given={"funder_registry": registry(*concepts)})
    rows = records(found.entity_metrics.filter("entity_type = 'funder'"))
    assert {brief(r["entity_id"]): pick(r, "entity_name", "outputs_count") for r in rows} == {
        "F1": ("Fund 1", 3),
        "2": ("Fund 2", 3),
        "4": ("Fund 4", 3),
        "F7": ("Fund 7", 2),
        "F9": ("Fund 9", 1),
        "F10": ("Fund 10", 1),
    }
    assert funders(found, "ancestors", "aliases")["F1"] == (
        [f"{DOI}2", f"{DOI}4"],
        [f"{URL}F1", f"{URL}F5"],
    )


def test_funded_counts(db):
    brazil, chile = by_(1, institution(1, "BR")), by_(2, institution(2, "CL"))
    concepts = [
        concept(1, broader=[4]),
        concept(2, "chl", "pri"),
        concept(3, "usa"),
        concept(4, "usa", "pri"),
    ]
    works = [
        work(1, authorships=[brazil], funders=[funder(1)]),
        work(2, authorships=[brazil, chile], funders=[funder(2)]),
        work(3, authorships=[brazil], funders=[funder(1), funder(3)]),
        work(4, authorships=[brazil], funders=[funder(404)]),
        work(5, authorships=[brazil]),
        work(6, funders=[funder(3)]),  # no author has a country
    ]

    def counts(**given):
        rows = records(Observatory(db, works, given=given).entity_metrics)
        return {brief(row["entity_id"]): pick(row, *COUNTS) for row in rows}

    found = counts(funder_registry=registry(*concepts))
    # Funded, domestic, international, government and private.
    assert found["BR"] == found["I1"] == (4, 2, 2, 2, 1)
    assert found["CL"] == found["I2"] == (1, 1, 0, 0, 1)
    assert found["A1"] == (4, 3, 1, 2, 1)
    assert found["S1"] == (5, 3, 1, 3, 1)
    assert set(counts().values()) == {(None,) * 5}


def test_the_real_registry_leaves_no_funder_its_own_ancestor_or_without_an_end(db, real_data):
    path = real_data / "entities/funder_registry.rdf"
    numbers = {
        line.split("/")[-1].split('"')[0] for line in path.open() if "<skos:Concept " in line
    }
    deposit = {"DOI": "10.1/w1", "funder": [{"DOI": f"10.13039/{n}", "name": n} for n in numbers]}
    found = Observatory(db, [work(1)], given={"funder_registry": path, "crossref": [deposit]})
    rows = funders(found, "aliases", "ancestors", "funder_kind")
    assert sorted(brief(a) for aliases, _, _ in rows.values() for a in aliases) == sorted(numbers)
    assert len(rows) < len(numbers)
    assert all(
        kind and {*map(brief, above)} <= rows.keys() - {n} for n, (_, above, kind) in rows.items()
    )
