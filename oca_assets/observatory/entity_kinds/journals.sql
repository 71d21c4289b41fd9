-- An output's journal.
SELECT output_number, publication_year, journal_id AS entity_id, journal_title AS entity_name
FROM {{ outputs }}
WHERE journal_id IS NOT NULL
