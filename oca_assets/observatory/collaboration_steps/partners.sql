-- Each output's partners. Ancestors are among them, as they are among its entities, so that two
-- entities agree on what they share.
SELECT outputs.place, partners.place AS partner
FROM (FROM {{ bridge }} WHERE entity_type IN {{ kinds }})
ANTI JOIN {{ crowds }} USING (output_number, entity_type)
JOIN {{ partners }} AS partners USING (entity_number, publication_year)
JOIN {{ outputs }} AS outputs USING (output_number)
