"""What ORCID adds: names, employers and claimed outputs."""

from pathlib import Path

from oca_assets.core.database import records
from oca_assets.observatory import people
from oca_assets.sample.xml_forms import claimed_work, employment, orcid_record, write_orcid_archive
from oca_assets_tests.support.inputs import URL, record, work
from oca_assets_tests.support.method import pick
from oca_assets_tests.support.observatory import Observatory, by_, institution, ror, ror_record

BRAZIL = institution(1, "BR")


def orcid(person):
    return f"0000-0000-0000-000{person}"


def author(number, person=None):
    entry = by_(number, BRAZIL)
    ids = {
        "id": number and f"{URL}A{number}",
        "orcid": person and f"https://orcid.org/{orcid(person)}",
    }
    return entry | {"author": entry["author"] | ids}


def claims(person, *works, family=None, employments=()):
    dois = (claimed_work(f"10.1/W{number}") for number in works)
    return orcid(person), orcid_record(orcid(person), None, family, dois, employments)


WORKS = [
    work(1, authorships=[author(1, 1), author(2)]),
    work(2, authorships=[author(1), author(2)]),  # the same id, without its ORCID
    work(3, authorships=[author(2)]),
    work(4, year=2021, authorships=[author(1, 1), author(3, 3)]),
    work(5, authorships=[author(11, 1), author(None, "X")]),  # a second id of person 1
    work(6, authorships=[author(11)]),
    # Two languages of one article.
    *(work(number, authorships=[author(2)]) for number in (7, 8)),
    work(
        9, doi="10.1/w3", authorships=[author(2)]
    ),  # another output, with a DOI that is not its own
]
EMPLOYMENTS = [
    employment("By ROR", "BR", 2020, 2020, "ROR", ror(1)),
    employment("By GRID", "CL", 2021, None, "GRID", "grid.2.a"),
    employment("By funder id", "CL", None, 2020, "FUNDREF", "http://dx.doi.org/10.13039/3"),
    employment("By Ringgold", "US", None, None, "RINGGOLD", "3"),
    employment("Earlier", "US", 2001, 2019, "ROR", ror(4)),
]
RECORDS = [
    claims(1, 1, 2, 3, 4, 5, 6, family="Person 1", employments=EMPLOYMENTS),
    claims(3, 3, 404),  # keeps their name private
    claims(4, 1, 7, 8, family="Person 4"),  # unknown to OpenAlex
    claims("X", 5, family="Person X"),
    claims(5, family="Person 5"),
]
ROR = [
    ror_record(2, "CL") | {"external_ids": [{"type": "grid", "all": ["grid.2.a"]}]},
    ror_record(3, "CL") | {"external_ids": [{"type": "fundref", "all": ["3"]}]},
]


def observatory(db, **given):
    languages = [{"l": "en", "d": "10.1/w7"}, {"l": "pt", "d": "10.1/w8"}]
    dump = [record("S1", "10.1/w7", v337=languages)]
    return Observatory(db, WORKS, dump, given, start_year=2020, end_year=2021)


def with_orcid(db):
    return observatory(
        db, orcid=write_orcid_archive(Path("orcid.tgz").absolute(), RECORDS), ror=ROR
    )


def brief(url):
    return url.rpartition("/")[2].removeprefix("0000-0000-0000-")


def claimed(found):
    rows = found.output_entities.filter("is_claimed = 1").select(
        "output_id, entity_id, fractional_weight"
    )
    return sorted((brief(output), brief(who), weight) for output, who, weight in rows.fetchall())


def authors(found, *names):
    rows = records(found.entity_metrics.filter("entity_type = 'author'"))
    return {(brief(row["entity_id"]), row["publication_year"]): pick(row, *names) for row in rows}


CLAIMED = [("W1", "0004", None), ("W3", "A1", None), ("W3", "A3", None), ("W7", "0004", None)]


def test_claims_names_and_employers(db):
    found = with_orcid(db)
    assert claimed(found) == CLAIMED
    assert authors(found, "entity_name", "outputs_count", "fractional_count") == {
        ("A1", 2020): ("Person 1", 3, 1),
        ("A1", 2021): ("Person 1", 1, 0.5),
        ("A11", 2020): ("Person 1", 2, 1.5),
        ("A2", 2020): ("Author 2", 5, 4),
        ("A3", 2020): (None, 1, None),
        ("A3", 2021): ("Author 3", 1, 0.5),
        ("0004", 2020): ("Person 4", 2, None),
        ("000X", 2020): ("Person X", 1, 0.5),
    }
    employers = authors(found, "employers", "employer_ids")
    assert employers["A1", 2020] == (
        ["By ROR", "By Ringgold", "By funder id"],
        [f"{URL}I1", ror(3)],
    )
    assert employers["A1", 2021] == (["By GRID", "By Ringgold"], [ror(2)])
    assert (employers["A2", 2020], employers["0004", 2020]) == ((None, None), ([], []))
    assert found.check_world().passed


def test_claims_change_no_other_row(db):
    def listed(found):
        rows = found.output_entities.filter("is_claimed = 0").select(
            "output_id, entity_id, fractional_weight"
        )
        return sorted(rows.fetchall())

    assert listed(with_orcid(db)) == listed(observatory(db, ror=ROR))


def test_shares_give_the_same_claims(db, monkeypatch):
    monkeypatch.setattr(people, "count_shards", lambda *_: 3)
    assert claimed(with_orcid(db)) == CLAIMED
