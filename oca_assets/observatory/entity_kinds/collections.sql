-- A SciELO article counts in full for each of its collections.
SELECT *, entity_id AS entity_name
FROM (SELECT output_number, publication_year, unnest(scielo_collection) AS entity_id FROM {{ outputs }})
WHERE entity_id IS NOT NULL
