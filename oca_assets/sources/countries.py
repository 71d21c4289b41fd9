"""Countries, from their codes or their names in English, Portuguese or Spanish."""

import gettext
from collections.abc import Callable
from functools import cache

from oca_assets.sources.titles import normal_title

_LANGUAGES = ("pt", "pt_BR", "es")
# What people write, and ISO 3166 has in none of those languages.
_OTHER_NAMES = {
    "CD": ("Democratic Republic of the Congo", "DR Congo"),
    "CI": ("Ivory Coast",),
    "CN": ("P. R. China",),
    "CV": ("Cape Verde",),
    "CZ": ("República Tcheca",),
    "GB": ("UK", "Great Britain", "England", "Inglaterra", "Scotland", "Escocia", "Wales"),
    "IR": ("Irã",),
    "KR": ("Korea", "Republic of Korea", "Coreia do Sul", "Corea del Sur"),
    "NL": ("The Netherlands", "Holland", "Holanda"),
    "PS": ("Palestine", "Palestina"),
    "RU": ("Russia", "Rusia"),
    "TR": ("Turkey",),
    "US": ("EUA", "EE. UU."),
}


@cache
def country_names() -> dict[str, list[str]]:
    """By ISO 3166 code. Each list starts with the usual name in English."""
    import pycountry  # slow to load

    translations = list(map(_translation, _LANGUAGES))
    found = {}
    for country in pycountry.countries:
        iso = dict(country)
        names = [iso[field] for field in ("common_name", "name", "official_name") if field in iso]
        translated = [translate(name) for translate in translations for name in names]
        found[country.alpha_2] = [*names, *translated, *_OTHER_NAMES.get(country.alpha_2, ())]
    return found


@cache
def country_codes() -> dict[str, str]:
    """The code of two letters, by itself and by that of three."""
    import pycountry

    return {code: c.alpha_2 for c in pycountry.countries for code in (c.alpha_2, c.alpha_3)}


@cache
def _by_name() -> dict[str, str]:
    named = {normal_title(n): code for code, names in country_names().items() for n in names}
    return named | {written.lower(): code for written, code in country_codes().items()}


@cache
def country_code(text: str) -> str:
    """What is no known country stays as it was written."""
    # Without its slash, "N/A" would be Namibia.
    return text if text.upper() == "N/A" else _by_name().get(normal_title(text), text)


def country_name(text: str) -> str:
    """The usual name in English. What is no known country stays as it was written."""
    return country_names().get(country_code(text), [text])[0]


def country_name_in(code: str, language: str) -> str:
    name = country_name(code)
    return name if language == "en" else _translation({"pt": "pt_BR"}.get(language, language))(name)


@cache
def _translation(language: str) -> Callable[[str], str]:
    import pycountry

    return gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language]).gettext
