-- Two entities with one number would make two rows here, which the table's key refuses.
SELECT entity_number, entity_type, entity_id, publication_year,
    min(entity_name) AS entity_name, min(orcid) AS orcid, min(ror) AS ror, count(*) AS outputs_count
FROM {{ output_entities }}
GROUP BY entity_number, entity_type, entity_id, publication_year
