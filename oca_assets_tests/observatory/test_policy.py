"""Fees, goals, where entities publish, and languages. The expected values are worked out by
hand."""

import pytest

from oca_assets.core.database import records
from oca_assets.observatory.breakdowns import breakdown
from oca_assets.observatory.goals import goals_of
from oca_assets.observatory.languages import compare_languages
from oca_assets.schema.observatory import ENTITY_SDGS
from oca_assets_tests.support.inputs import URL, record, work, write
from oca_assets_tests.support.observatory import Observatory, by_, institution


def priced(number, status, listed=None, paid=None, **more):
    prices = {"apc_list": listed, "apc_paid": paid}
    more |= {name: {"value_usd": value} for name, value in prices.items() if value is not None}
    return work(number, open_access={"is_oa": status != "closed", "oa_status": status}, **more)


def test_each_output_has_the_first_fee_status_that_holds(db):
    expected = {
        1: ("none", 0, 1),  # diamond, whatever its price
        2: ("none", 0, 1),  # a list price of 0
        3: ("charged", 900, 0),  # what was paid goes before the list
        4: ("charged", 3000, 0),
        5: (None, None, 0),  # the list price stands on closed works too
        6: ("none", 0, 1),  # a SciELO article that OpenAlex calls green, beside a diamond one
        7: ("unknown", None, 0),  # the same in another year
        8: ("unknown", None, 0),  # hybrid, so the diamond work says nothing of it
        9: ("none", 0, 1),  # DOAJ says that there is no fee
        10: ("charged", 700, 0),  # the highest of its versions, once
        12: ("unknown", None, 0),  # DOAJ says that there is one
    }
    works = [
        *(priced(1, "diamond", 500), priced(2, "gold", 0, journal=2), priced(3, "gold", 1000, 900)),
        *(priced(4, "hybrid", 3000), priced(5, "closed", 3000), priced(6, "green")),
        *(priced(7, "green", year=2021), priced(8, "hybrid"), priced(9, "gold", 800, journal=3)),
        *(priced(10, "gold", 600, journal=4), priced(11, "gold", 700, journal=4)),
        priced(12, "gold", journal=5),
    ]
    dump = [record("A", "10.1/w6"), record("B", "10.1/w7", year=2021)]
    dump.append(record("C", "10.1/w10", journal=4, v337=[{"l": "pt", "d": "10.1/w11"}]))
    doaj = "Journal ISSN (print version),Journal EISSN (online version),APC\n"
    doaj += "0000-0003,,No\n0000-0005,,Yes\n"
    observatory = Observatory(db, works, dump, journals=[write("doaj.csv", doaj)])
    rows = observatory.outputs.select("output_number, fee_status, apc_usd, is_diamond").fetchall()
    assert {number: tuple(own) for number, *own in rows} == expected
    its = f"entity_id = '{URL}S1' AND publication_year = 2020"
    (journal,) = records(observatory.entity_metrics.filter(its))
    names = ("apc_usd", "apc_outputs_count", "diamond_count", "diamond_unknown_count")
    assert [journal[name] for name in (*names, "fee_unknown_count")] == [3900, 4, 2, 0, 1]
    (later,) = records(observatory.entity_metrics.filter(its.replace("2020", "2021")))
    assert [later[name] for name in names] == [None, 0, 0, 1]


def test_a_fee_falls_on_the_corresponding_authors_or_else_the_first(db):
    hospital, abroad, other = institution(2, "BR", 1), institution(3, "CL"), institution(4, "AR")
    marked = {"is_corresponding": True}
    teams = [
        [by_(1, other), by_(2, hospital, abroad) | marked, by_(3, abroad) | marked],
        [by_(2, hospital), by_(3, abroad)],
        [by_(4), by_(1, other)],  # the first has no address, so nobody has the fee
    ]
    works = [priced(n, "gold", 1200, authorships=team) for n, team in enumerate(teams, 1)]
    works.append(priced(4, "gold", journal=2, authorships=[by_(1, institution(1, "BR"))]))
    rows = Observatory(db, works).entity_metrics.filter("entity_type IN ('country', 'institution')")
    columns = "apc_usd, apc_outputs_count, corresponding_apc_usd, corresponding_apc_outputs_count"
    found = {
        id_.removeprefix(URL): own for id_, *own in rows.select(f"entity_id, {columns}").fetchall()
    }
    assert found == {
        **{name: [2400, 2, 300 + 1200, 2] for name in ("I1", "I2", "BR")},
        **{name: [2400, 2, 300 + 600, 1] for name in ("I3", "CL")},
        **{name: [2400, 2, None, 0] for name in ("I4", "AR")},
    }


def test_goals_are_entities_and_a_breakdown_and_journals_are_partners(db):
    def goals(*ids):
        team = [by_(1, institution(1, "BR"))]
        return {"sustainable_development_goals": [{"id": id_} for id_ in ids], "authorships": team}

    works = [
        priced(1, "gold", cited=5, **goals("https://metadata.un.org/sdg/3", f"{URL}sdgs/13")),
        priced(2, "closed", cited=2, **goals(f"{URL}sdgs/3", f"{URL}sdgs/3")),
        priced(3, "closed", journal=2, **goals()),
    ]
    observatory = Observatory(db, works)
    health, climate = "Good health and well-being", "Climate action"
    as_entities = observatory.entity_metrics.filter("entity_type = 'sdg'")
    assert dict(as_entities.select("entity_name, outputs_count").fetchall()) == {
        health: 2,
        climate: 1,
    }
    parts = breakdown(observatory.entities, "sdg_id", "sdg", goals_of(db, observatory.outputs))
    brazil = observatory.written(ENTITY_SDGS, parts).filter("entity_id = 'BR'").order("sdg")
    figures = brazil.select("sdg, outputs_count, open_pct, citations_openalex").fetchall()
    assert figures == [(climate, 1, 100, 5), (health, 2, 50, 7)]
    where = observatory.collaborations.filter(
        f"entity_id = '{URL}I1' AND partner_type IN ('journal', 'publisher')"
    )
    counts = dict(where.select("partner_name, outputs_count").fetchall())
    assert counts == {"Journal 1": 2, "Press 1": 2, "Journal 2": 1, "Press 2": 1}


def test_languages_are_compared_within_a_journal_and_year(db):
    # English goes with the much cited journal, and within each journal with one citation less.
    cited = {1: ([19] * 3, [20]), 2: ([1], [2] * 3), 3: ([9] * 4, []), 4: ([4, 4], [7, 7])}
    articles = [
        (journal, language, count)
        for journal, both in cited.items()
        for language, counts in zip(("en", "pt"), both, strict=True)
        for count in counts
    ]
    works = [work(n, 2020, j, count, language=own) for n, (j, own, count) in enumerate(articles)]
    dump = [
        record(f"P{n}", f"10.1/w{n}", journal=j, v40=own) for n, (j, own, _) in enumerate(articles)
    ]
    observatory = Observatory(db, works, dump)
    spans = observatory.periods.spans
    (row,) = records(compare_languages(db, observatory.outputs, observatory.merged, spans, 3))
    mean = sum(count for *_, count in articles) / len(articles)
    assert (row["comparison"], row["journals_count"], row["with_count"]) == ("english", 3, 6)
    # The journals weigh 3/4, 3/4 and 1.
    assert row["mncs_difference_all_time"] == pytest.approx(-(0.75 + 0.75 + 3) / 2.5 / mean)
    assert row["mncs_with_all_time"] == pytest.approx((0.75 * 19 + 0.75 + 4) / 2.5 / mean)
    ends = [row[f"mncs_difference_all_time_{side}"] for side in ("lower", "upper")]
    assert ends == pytest.approx([-3 / mean, -1 / mean], abs=1e-4)
