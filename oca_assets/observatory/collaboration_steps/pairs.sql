-- Pairs far outnumber everything else, so they are made and counted as pairs of numbers.
WITH pairs AS (
    SELECT entity_number, partner, count(*) AS outputs_count
    FROM {{ partners }}
    JOIN (FROM {{ bridge }} ANTI JOIN {{ crowds }} USING (output_number, entity_type)) USING (output_number)
    GROUP BY ALL
)
FROM pairs
ANTI JOIN {{ family }} USING (entity_number, partner)
JOIN {{ partner_keys }} USING (partner)
JOIN (SELECT * EXCLUDE (outputs_count) FROM {{ keys }}) USING (entity_number, publication_year)
