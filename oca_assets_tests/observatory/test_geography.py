"""The regions of UN M49."""

from oca_assets.observatory.geography import countries


def test_every_country_but_antarctica_is_in_one_region(db):
    rows = {code: rest for code, *rest in countries(db).fetchall()}
    assert [code for code, rest in rows.items() if None in rest] == ["AQ"]
    assert rows["NA"] == ["Namibia", "202", "Sub-Saharan Africa", "002", "Africa"]
    assert rows["KR"] == ["Republic of Korea", "030", "Eastern Asia", "142", "Asia"]
    assert rows["MX"][1:] == ["419", "Latin America and the Caribbean", "019", "Americas"]
    assert len({rest[1] for rest in rows.values()} - {None}) == 17
