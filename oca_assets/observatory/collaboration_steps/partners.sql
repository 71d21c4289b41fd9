-- Each output's partners. An ancestor that the output does not name is none.
SELECT output_number, place AS partner
FROM (FROM {{ bridge }} WHERE entity_type IN {{ kinds }} AND is_inherited = 0)
ANTI JOIN {{ crowds }} USING (output_number, entity_type)
JOIN {{ partners }} USING (entity_number, publication_year)
