-- The outputs that have two or more countries.
SELECT output_number, true AS is_international
FROM {{ bridge }} WHERE entity_type = 'country' GROUP BY output_number HAVING count(*) > 1
