"""The countries and institutions that a user may mean."""

from oca_assets.analysis.matches import Match, by_name
from oca_assets.core.database import Database
from oca_assets.observatory.geography import countries
from oca_assets.schema.observatory import ENTITY_METRICS, ORGANISATIONS
from oca_assets.sources.countries import country_codes, country_names
from oca_assets.storage.results import Results


def find_countries(db: Database, text: str) -> list[Match]:
    """From an ISO code, or the start of a name in English, Portuguese or Spanish."""
    shown = dict(countries(db).select("country, country_name").order("country").fetchall())
    if code := country_codes().get(text.upper()):
        return [Match("country", code, shown[code], True)]
    # By any part, "national" would find the Plurinational State of Bolivia before any institution.
    named = ((code, name, [name, *country_names()[code]]) for code, name in shown.items())
    return by_name("country", text, named, str.startswith)


def institution_id(db: Database, text: str) -> str | None:
    """An OpenAlex id or a ROR id, as a URL."""
    (found,) = db.row(
        "SELECT coalesce(openalex_url('I', openalex_number('I', {{ t }})), ror_url({{ t }}))",
        t=text,
    )
    return found and str(found)


def find_organisations(results: Results, text: str, kind: str = "institution") -> list[Match]:
    """From any of its ids; or from part of its name, among those with outputs in these years."""
    id_ = institution_id(results.db, text) or (
        _funder_id(results.db, text) if kind == "funder" else None
    )
    named = results.db.sql(
        """
        SELECT entity_id, concat(entity_name, ' [' || country_code || ']'), as_set([entity_name])
        FROM {{ organisations }}
        WHERE entity_type = {{ kind }} AND
        {% if id %}
            list_contains([entity_id, ror] || as_set(aliases) || as_set(former_rors), {{ id }})
        {% else %}
            entity_id IN (SELECT entity_id FROM {{ metrics }} WHERE entity_type = {{ kind }})
        {% endif %}
        ORDER BY entity_name, entity_id
        """,
        organisations=results.rows(ORGANISATIONS),
        metrics=results.rows(ENTITY_METRICS),
        id=id_,
        kind=kind,
    ).fetchall()
    if id_:
        return [Match(kind, found, name, True) for found, name, _ in named]
    return by_name(kind, text, named)


def _funder_id(db: Database, text: str) -> str | None:
    """An OpenAlex id, or the funder's number or DOI in Crossref's registry, as a URL."""
    (found,) = db.row(
        "SELECT coalesce(openalex_id('F', '[0-9]+', {{ t }}), funder_doi_url({{ t }}))",
        t=text,
    )
    return found and str(found)
