-- The entities that can be partners, each with a short number.
SELECT row_number() OVER ()::INTEGER AS partner, entity_number AS partner_number, publication_year,
    entity_type AS partner_type, entity_id AS partner_id, entity_name AS partner_name
FROM {{ keys }}
WHERE entity_type IN ('country', 'institution', 'funder')
