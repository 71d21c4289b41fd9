-- Each output's partners. An ancestor that the output does not name is none.
SELECT output_number, partner, (row_number() OVER (ORDER BY output_number) - 1)::INTEGER AS place
FROM {{ bridge }} AS bridge
ANTI JOIN {{ crowds }} USING (output_number, entity_type)
JOIN {{ partner_keys }} AS keys
    ON partner_number = entity_number AND keys.publication_year = bridge.publication_year
WHERE entity_type IN ('country', 'institution', 'funder') AND is_inherited = 0
