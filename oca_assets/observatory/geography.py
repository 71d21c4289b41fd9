"""Countries, with their subregions and regions in UN M49."""

import threading
from functools import cache

from oca_assets.core.database import Database, Relation

_COLUMNS = {
    "country": "ISO 3166-1 Alpha 2-Codes",
    "country_name": "Preferred Term",
    "subregion": "Sub-region Code",
    "subregion_name": "Sub-region Name",
    "region": "Region Code",
    "region_name": "Region Name",
}


_LOADING = threading.Lock()  # the library fills its tables in place


@cache
def _countries() -> list[dict[str, str | None]]:
    from hdx.location.country import Country  # slow to import, and only the observatory needs it

    # The library's own copy of the list: fetching it would make results depend on the day.
    listed = Country.countriesdata(use_live=False)["countries"].values()
    return [{name: country[column] for name, column in _COLUMNS.items()} for country in listed]


def countries(db: Database) -> Relation:
    with _LOADING:
        listed = _countries()
    return db.from_records(listed, dict.fromkeys(_COLUMNS, "VARCHAR")).select(
        "* REPLACE (lpad(subregion, 3, '0') AS subregion, lpad(region, 3, '0') AS region)"
    )
