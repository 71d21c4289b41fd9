-- The outputs that name a funder, with their funders' kinds and countries. A funder's ancestors say
-- nothing here.
WITH funders AS (
    SELECT entity_number('funder', entity_id) AS entity_number, country_code, funder_kind
    FROM {{ organisations }} WHERE entity_type = 'funder'
),
funding AS MATERIALIZED (
    SELECT output_number, country_code, funder_kind
    FROM {{ output_entities }} JOIN funders USING (entity_number)
    WHERE entity_type = 'funder' AND is_inherited = 0
),
authors_countries AS MATERIALIZED (
    SELECT output_number, entity_id AS country_code, true AS is_authors_country
    FROM {{ output_entities }} SEMI JOIN funding USING (output_number) WHERE entity_type = 'country'
)
SELECT
    output_number,
    bool_or(funder_kind = 'government') AS has_government_funder,
    bool_or(funder_kind = 'private') AS has_private_funder,
    list_distinct(list(country_code)) AS funder_countries,
    bool_or(is_authors_country) AS has_domestic_funder,
    -- Where no author has a country, no funder is known to be foreign.
    bool_or(country_code IS NOT NULL AND is_authors_country IS NULL)
        AND output_number IN (SELECT output_number FROM authors_countries) AS has_foreign_funder
FROM funding LEFT JOIN authors_countries USING (output_number, country_code)
GROUP BY output_number
