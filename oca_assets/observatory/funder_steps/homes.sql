-- The entities that have a country of their own.
SELECT entity_number(entity_type, entity_id) AS entity_number, country_code AS home
FROM {{ organisations }} WHERE entity_type = 'institution' AND country_code <> ''
UNION
SELECT entity_number, entity_id FROM {{ keys }} WHERE entity_type = 'country'
