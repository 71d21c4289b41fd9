-- An output has one language: for an article in several, the original one.
SELECT output_number, publication_year, language AS entity_id, language AS entity_name
FROM {{ outputs }}
WHERE language IS NOT NULL
