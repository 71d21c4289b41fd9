-- The outputs of some entities, if they have partners.
SELECT entities.place AS entity, outputs.place AS output
FROM {{ bridge }}
ANTI JOIN {{ crowds }} USING (output_number, entity_type)
JOIN {{ outputs }} AS outputs USING (output_number)
JOIN {{ entities }} AS entities USING (entity_number, publication_year)
