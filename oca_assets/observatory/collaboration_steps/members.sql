-- The outputs of some entities, each with the place of its partners in the list of them all.
SELECT entity_number, start, size
FROM {{ places }}
JOIN (FROM {{ bridge }} ANTI JOIN {{ crowds }} USING (output_number, entity_type)) USING (output_number)
ORDER BY entity_number
