-- The leaders with their names. Against a baselines file the rivals are missing.
SELECT {{ reference_set }}::VARCHAR AS reference_set, * REPLACE (
    if(reference_set = 'baselines', NULL, rank_by_top_weight) AS rank_by_top_weight,
    if(reference_set = 'baselines', NULL, rank_by_citations) AS rank_by_citations
)
FROM (SELECT * EXCLUDE (outputs_count) FROM {{ keys }})
JOIN (FROM {{ ranked }} JOIN {{ topics }} USING (category)) USING (entity_number, publication_year)
