"""Who wrote, funded and published the slim records, as unevenly as in real ones.

A work comes from a laboratory of 16 people. Most of its authors are from there, some from a partner
and a few from anywhere. Laboratories with nearby numbers are in one country.
"""
# ruff: noqa: E501

_CODES = """
CN US IN GB DE JP IT BR CA FR ES AU ID RU KR TR IR NL PL CH MX SE ZA AR CO CL AD AE AF AG AI AL AM
AO AQ AS AT AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BS BT BV BW BY BZ CC CD CF CG CI CK
CM CR CU CV CW CX CY CZ DJ DK DM DO DZ EC EE EG EH ER ET FI FJ FK FM FO GA GD GE GF GG GH GI GL GM
GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU IE IL IM IO IQ IS JE JM JO KE KG KH KI KM KN KP KW KY
KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MY
MZ NA NC NE NF NG NI NO NP NR NU NZ OM PA PE PF PG PH PK PM PN PR PS PT PW PY QA RE RO RS RW SA SB
SC SD
"""

TEAM_MACROS = (
    f"CREATE MACRO country_code(n) AS {_CODES.split()}[1 + n];"
    + """
CREATE MACRO chance(n, salt) AS (hash(n::BIGINT * 100003 + salt) % 1000003 + 1) / 1000004;
-- Below `size`, and the higher the power, the more often near 0.
CREATE MACRO one_of(size, n, salt, power) AS floor(chance(n, salt) ** power * size)::BIGINT;
CREATE MACRO named(prefix, n, name) AS {id: 'https://openalex.org/' || prefix || n, display_name: name};
CREATE MACRO word(n, letters) AS lower(hex(hash(n))[:letters]);

CREATE MACRO lab_of(n, labs) AS one_of(labs, n, 1, 1.6);
CREATE MACRO country_of(lab) AS floor(201 ** chance(lab // 40, 2) - 1)::BIGINT;
-- Three at the median. One work in 5,000 is by a consortium of 100 to 3,000, and 3% name nobody.
CREATE MACRO team_size(n) AS CASE
    WHEN chance(n, 3) < 0.0002 THEN 100 * 30 ** chance(n, 4)
    WHEN chance(n, 3) < 0.03 THEN 0
    ELSE least(100, greatest(1, 3.2 * (1 / chance(n, 4) - 1) ** 0.42))
END::INTEGER;
CREATE MACRO person_at(seat, n, lab, labs) AS CASE
    WHEN chance(n, 3) < 0.0002 THEN one_of(labs * 16, n % 20 * 5000 + seat % 5000 // 8, 5, 1) + seat % 8
    ELSE (one_of(16, n, 6, 3) + seat % 5000) % 16 + 16 * CASE
        WHEN chance(seat, 7) < 0.75 AND seat % 5000 < 16 THEN lab
        WHEN chance(seat, 7) < 0.87 THEN lab - lab % 40 + one_of(40, lab * 3 + n % 3, 8, 1) + seat % 5000 // 16
        WHEN chance(seat, 7) < 0.94 THEN lab_of(-lab * 3 - n % 3, labs)
        ELSE lab_of(-seat, labs)
    END
END;

-- A number's remainder by 200 is its country. Large countries have more institutions: 130,000 in all.
CREATE MACRO employer(country, n) AS country + 200 * one_of(60 + 21000 // (1 + country), n, 9, 4);
CREATE MACRO employers(person, country) AS [
    employer(country, person // 16 * 4 + k)
    FOR k IN range([0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3][1 + one_of(20, person, 10, 1)])
];
CREATE MACRO described(n) AS struct_insert(
    named('I', 100000000 + n, 'University of ' || word(n, 14)),
    ror := 'https://ror.org/0' || (10000000 + n), country_code := country_code(n % 200),
    lineage := [
        'https://openalex.org/I' || (100000000 + number)
        FOR number IN [n, n % 4000, n % 200][:if(n < 4000, 1, [1, 1, 1, 1, 2, 2, 3][1 + n // 200 % 7])]
    ]
);
CREATE MACRO authorships_of(n, labs) AS [
    {
        author: struct_insert(
            named('A', 5000000000 + a.person, 'Author ' || word(a.person, 9)),
            orcid := if(a.person % 5 < 2, 'https://orcid.org/0000-0002-' || (100000000 + a.person), NULL)
        ),
        institutions: [described(i) FOR i IN a.employers],
        countries: [country_code(i % 200) FOR i IN a.employers[:1]]
    }
    FOR a IN [
        {person: person, employers: employers(person, country_of(person // 16))}
        FOR person IN [person_at(n * 5000 + k, n, lab_of(n, labs), labs) FOR k IN range(team_size(n))]
    ]
];

-- Three works in ten name funders, mostly their laboratory's usual ones.
CREATE MACRO funders_of(n, labs) AS [
    named('F', 4320000000 + f, 'Foundation for ' || word(f, 14))
    FOR f IN [
        country_of(lab_of(n, labs)) + 200 * one_of(200, lab_of(n, labs) * 8 + one_of(8, n * 50 + k, 11, 2), 12, 5)
        FOR k IN range(if(chance(n, 13) < 0.3, ceil(-2 * ln(chance(n, 14))), 0)::INTEGER)
    ]
];
-- Every fourth publisher is an imprint of one of the ten largest.
CREATE MACRO host(p) AS {
    host_organization: 'https://openalex.org/P' || p, host_organization_name: 'Press ' || p,
    host_organization_lineage: ['https://openalex.org/P' || q FOR q IN [p, p % 10][:if(p % 4 = 1 AND p > 9, 2, 1)]]
};
CREATE MACRO host_of(journal) AS host(one_of(10000, journal, 15, 8));
CREATE MACRO language_of(journal) AS
    ['en', 'es', 'pt', 'fr', 'de', 'ru', 'id', 'zh', 'ja', 'tr'][1 + one_of(10, journal, 16, 12)];
"""
)

# A slim work's columns, with teams from a number of `$labs`. They need its `n` and `journal`.
WITH_TEAMS = """
    * EXCLUDE (n, journal) REPLACE (
        authorships_of(n, $labs) AS authorships,
        language_of(journal) AS language,
        {source: struct_concat(primary_location.source, host_of(journal))} AS primary_location,
        [{source: struct_concat(primary_location.source, host_of(journal))}] AS locations
    ),
    funders_of(n, $labs) AS funders,
    {oa_status: ['closed', 'gold', 'diamond', 'green', 'hybrid', 'bronze'][1 + one_of(6, n, 17, 2)]} AS open_access
"""
