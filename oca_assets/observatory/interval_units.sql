-- The entities that get stability intervals. Those of like size are in one share, as they share their draws.
SELECT entity_number, publication_year, row_number() OVER by_size::INTEGER AS unit,
    (sum(outputs_count) OVER by_size // {{ rows_at_once }})::INTEGER AS share
FROM {{ keys }}
WHERE entity_type IN ('country', 'institution', 'collection', 'scielo_language')
    OR (entity_type = 'scielo' AND entity_id = 'scielo')
WINDOW by_size AS (ORDER BY outputs_count, entity_number, publication_year)
