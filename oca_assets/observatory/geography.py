"""Countries, with their subregions and regions in UN M49."""

from oca_assets.core.database import Database, Relation

_COLUMNS = ("country", "country_name", "subregion", "subregion_name", "region", "region_name")

# M49 leaves Antarctica out of every region. It does not list Taiwan, which lies in Eastern Asia.
_REGIONS = {
    ("002", "Africa"): {
        ("015", "Northern Africa"): "DZ EG EH LY MA SD TN",
        ("202", "Sub-Saharan Africa"): """
            AO BF BI BJ BW CD CF CG CI CM CV DJ ER ET GA GH GM GN GQ GW IO KE KM LR LS MG ML
            MR MU MW MZ NA NE NG RE RW SC SH SL SN SO SS ST SZ TD TF TG TZ UG YT ZA ZM ZW
        """,
    },
    ("019", "Americas"): {
        ("021", "Northern America"): "BM CA GL PM US",
        ("419", "Latin America and the Caribbean"): """
            AG AI AR AW BB BL BO BQ BR BS BV BZ CL CO CR CU CW DM DO EC FK GD GF GP GS GT
            GY HN HT JM KN KY LC MF MQ MS MX NI PA PE PR PY SR SV SX TC TT UY VC VE VG VI
        """,
    },
    ("142", "Asia"): {
        ("030", "Eastern Asia"): "CN HK JP KP KR MN MO TW",
        ("034", "Southern Asia"): "AF BD BT IN IR LK MV NP PK",
        ("035", "South-eastern Asia"): "BN ID KH LA MM MY PH SG TH TL VN",
        ("143", "Central Asia"): "KG KZ TJ TM UZ",
        ("145", "Western Asia"): "AE AM AZ BH CY GE IL IQ JO KW LB OM PS QA SA SY TR YE",
    },
    ("150", "Europe"): {
        ("039", "Southern Europe"): "AD AL BA ES GI GR HR IT ME MK MT PT RS SI SM VA",
        ("151", "Eastern Europe"): "BG BY CZ HU MD PL RO RU SK UA",
        ("154", "Northern Europe"): "AX DK EE FI FO GB GG IE IM IS JE LT LV NO SE SJ",
        ("155", "Western Europe"): "AT BE CH DE FR LI LU MC NL",
    },
    ("009", "Oceania"): {
        ("053", "Australia and New Zealand"): "AU CC CX HM NF NZ",
        ("054", "Melanesia"): "FJ NC PG SB VU",
        ("057", "Micronesia"): "FM GU KI MH MP NR PW UM",
        ("061", "Polynesia"): "AS CK NU PF PN TK TO TV WF WS",
    },
}
# Where the UN writes a name otherwise than ISO 3166 does.
_UN_NAMES = {
    "BO": "Bolivia (Plurinational State of)",
    "CD": "Democratic Republic of the Congo",
    "FM": "Micronesia (Federated States of)",
    "GB": "United Kingdom of Great Britain and Northern Ireland",
    "HK": "China, Hong Kong Special Administrative Region",
    "IR": "Iran (Islamic Republic of)",
    "KP": "Democratic People's Republic of Korea",
    "KR": "Republic of Korea",
    "MD": "Republic of Moldova",
    "MO": "China, Macao Special Administrative Region",
    "NL": "Netherlands (Kingdom of the)",
    "NR": "Naoero",
    "PS": "State of Palestine",
    "SH": "Saint Helena",
    "SJ": "Svalbard and Jan Mayen Islands",
    "TW": "Taiwan (Province of China)",
    "TZ": "United Republic of Tanzania",
    "US": "United States of America",
    "VA": "Holy See",
    "VE": "Venezuela (Bolivarian Republic of)",
    "VG": "British Virgin Islands",
    "VI": "United States Virgin Islands",
    "WF": "Wallis and Futuna Islands",
}


def countries(db: Database) -> Relation:
    import pycountry  # slow to load

    areas = {
        code: (*subregion, *region)
        for region, subregions in _REGIONS.items()
        for subregion, codes in subregions.items()
        for code in codes.split()
    }
    names = {country.alpha_2: country.name for country in pycountry.countries} | _UN_NAMES
    rows = ((code, name, *areas.get(code, ())) for code, name in names.items())
    return db.from_records(
        (dict(zip(_COLUMNS, row, strict=False)) for row in rows), dict.fromkeys(_COLUMNS, "VARCHAR")
    )
