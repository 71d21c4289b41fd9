-- The index of each entity with that of each output in which it makes pairs.
SELECT entities.index, outputs.index
FROM {{ output_entities }}
ANTI JOIN {{ crowds }} USING (output_number, entity_type)
JOIN {{ entities }} AS entities USING (entity_number, publication_year)
JOIN {{ outputs }} AS outputs USING (output_number)
