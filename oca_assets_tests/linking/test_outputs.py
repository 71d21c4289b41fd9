"""Which works make one output."""

from oca_assets.linking import outputs
from oca_assets_tests.support.inputs import record, work
from oca_assets_tests.support.method import Method


def test_each_work_gets_its_output(db):
    def copy(number, title, year=2020, **more):
        return work(number, year, doi="10.1/same", title=title, **more)

    works = [
        *(work(1, 2020), work(2, 2021, journal=2), work(3, is_xpac=True), work(4, None)),
        *(copy(10, "Um só <i>artigo</i>", journal=3), copy(9, "UM SO ARTIGO.", journal=None)),
        *(copy(11, "Another"), copy(12, "Um só artigo", 2021), copy(13, ""), copy(14, "?")),
        *(copy(15, "Um só artigo", type="grant"), copy(16, "Um só artigo", 2021, type="review")),
    ]
    found = Method(db, works, [record("A", "10.1/w1", v337=[{"l": "pt", "d": "10.1/w2"}])])

    def outputs_of(years):
        versions = outputs.output_versions(db, found.live, found.links)
        rows = (
            outputs.output_works(db, found.live, versions)
            .filter(f"output_year IN {years}" if years else "true")
            .select("work_number, output_number, output_year, output_type, output_journal.number")
        )
        return sorted(rows.fetchall())

    of_2021 = [(12, 12, 2021, "article", 1), (16, 12, 2021, "article", 1)]
    of_2020 = [(n, 1, 2020, "article", 1) for n in (1, 2)]
    of_2020 += [(n, 9, 2020, "article", 3) for n in (9, 10)]
    of_2020 += [(n, n, 2020, "article", 1) for n in (11, 13, 14)]
    assert outputs_of([2020]) == of_2020
    assert outputs_of([2021]) == of_2021
    assert outputs_of(None) == sorted([*of_2020, *of_2021, (4, 4, None, "article", 1)])
