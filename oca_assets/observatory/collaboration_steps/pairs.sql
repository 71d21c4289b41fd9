-- The counted pairs of numbers, with their ids and names.
FROM {{ pairs }}
ANTI JOIN {{ family }} USING (entity_number, partner)
JOIN {{ partner_keys }} USING (partner)
JOIN (SELECT * EXCLUDE (outputs_count) FROM {{ keys }}) USING (entity_number, publication_year)
