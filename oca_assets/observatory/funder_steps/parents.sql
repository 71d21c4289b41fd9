-- The registry's parents, between the ids that the funders count under.
SELECT DISTINCT 'funder' AS entity_type, below.id AS child, above.id AS parent,
    NULL::VARCHAR AS parent_name
FROM {{ members }} AS below
JOIN {{ steps }} AS steps ON steps.child = below.funder_doi
JOIN {{ members }} AS above ON above.funder_doi = steps.parent AND above.is_concept
