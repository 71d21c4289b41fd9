-- Each output's partners. An ancestor that the output does not name is none.
SELECT outputs.place, partners.place AS partner
FROM (FROM {{ bridge }} WHERE entity_type IN {{ kinds }} AND is_inherited = 0)
ANTI JOIN {{ crowds }} USING (output_number, entity_type)
JOIN {{ partners }} AS partners USING (entity_number, publication_year)
JOIN {{ outputs }} AS outputs USING (output_number)
