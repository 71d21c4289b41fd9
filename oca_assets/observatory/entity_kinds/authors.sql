-- An author with no identifier has a part of the output, but is no entity.
SELECT output_id, publication_year, author_id AS entity_id, min(author_name) AS entity_name,
    min(orcid) AS orcid, min(part) AS fractional_weight
FROM {{ authorships }}
WHERE author_id IS NOT NULL
GROUP BY output_id, publication_year, author_id
