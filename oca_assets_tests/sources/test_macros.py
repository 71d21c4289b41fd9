"""The citations of a range of years."""

import pytest

ENTRIES = "[{year: 2019, citations: 1}, {year: 2021, citations: 2}, {year: 2021, citations: 4}]"
TYPE = "STRUCT(year INTEGER, citations BIGINT)[]"


@pytest.mark.parametrize(
    ("entries", "publication_year", "expected"),
    [
        (ENTRIES, 2018, 1),
        (ENTRIES, 2019, 6),
        (ENTRIES, 2021, 0),
        (ENTRIES, "NULL", 0),
        ("[]", 2019, 0),
        ("NULL", 2019, 0),
        ("[NULL, {year: NULL, citations: 1}, {year: 2020, citations: NULL}]", 2019, 0),
        ("[{year: 2020, citations: 9999999999}, {year: 2021, citations: 2}]", 2019, 10**10 + 1),
    ],
)
def test_a_window_has_the_entries_of_the_years_after_publication(
    db, entries, publication_year, expected
):
    window = f"citations_in_window({entries}::{TYPE}, {publication_year}::INTEGER, 2)"
    assert db.connection.sql(f"SELECT {window}").fetchall() == [(expected,)]
