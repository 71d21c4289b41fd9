"""The countries and institutions that a user may mean."""

import gettext
from collections.abc import Iterator

from oca_assets.analysis.matches import Match, by_name
from oca_assets.core.database import Database
from oca_assets.observatory.geography import countries
from oca_assets.schema.observatory import ENTITY_METRICS, ORGANISATIONS
from oca_assets.storage.results import Results


def find_countries(db: Database, text: str) -> list[Match]:
    """From an ISO code, or the start of a name in English, Portuguese or Spanish."""
    known = list(_country_names(db))
    for codes, name, _ in known:
        if text.upper() in codes:
            return [Match("country", codes[0], name, True)]
    # By any part, "national" would find the Plurinational State of Bolivia before any institution.
    named = ((codes[0], name, names) for codes, name, names in known)
    return by_name("country", text, named, str.startswith)


def _country_names(db: Database) -> Iterator[tuple[list[str], str, list[str]]]:
    import pycountry  # slow to load

    translations = [
        gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language]).gettext
        for language in ("pt", "pt_BR", "es")
    ]
    for code, name in sorted(countries(db).select("country, country_name").fetchall()):
        iso = dict(pycountry.countries.get(alpha_2=code) or ())
        names = [name, *(value for field, value in iso.items() if field.endswith("name"))]
        translated = [translate(each) for translate in translations for each in names]
        yield [code, iso.get("alpha_3", code)], name, names + translated


def institution_id(db: Database, text: str) -> str | None:
    """An OpenAlex id or a ROR id, as a URL."""
    (found,) = db.row(
        "SELECT coalesce(openalex_url('I', openalex_number('I', {{ t }})), ror_url({{ t }}))",
        t=text,
    )
    return found and str(found)


def find_institutions(results: Results, text: str) -> list[Match]:
    """From any of its ids; or from part of its name, among those with outputs in these years."""
    id_ = institution_id(results.db, text)
    named = results.db.sql(
        """
        SELECT entity_id, concat(entity_name, ' [' || country_code || ']'), as_set([entity_name])
        FROM {{ organisations }}
        WHERE entity_type = 'institution' AND
        {% if id %}
            list_contains([entity_id, ror] || as_set(aliases) || as_set(former_rors), {{ id }})
        {% else %}
            entity_id IN (SELECT entity_id FROM {{ metrics }} WHERE entity_type = 'institution')
        {% endif %}
        ORDER BY entity_name, entity_id
        """,
        organisations=results.rows(ORGANISATIONS),
        metrics=results.rows(ENTITY_METRICS),
        id=id_,
    ).fetchall()
    if id_:
        return [Match("institution", found, name, True) for found, name, _ in named]
    return by_name("institution", text, named)
