-- The outputs of one country or institution, whose rows of `output_entities` are `own`.
WITH countries AS (
    SELECT output_id, count(*) AS countries_count
    FROM {{ output_entities }} SEMI JOIN {{ own }} USING (output_id)
    WHERE entity_type = 'country'
    GROUP BY output_id
)
SELECT output_id, publication_year, output_type, title, doi, subfield, citations_openalex,
    score_{{ span.name }} AS score,
    top_10pct_{{ span.name }}_weight AS top_10pct_weight,
    entity_weight(fractional_weight, weight_with_descendants) AS fractional_weight,
    is_inherited, is_retracted, access_class,
    coalesce(countries_count, 0) AS countries_count
FROM {{ own }}
JOIN {{ outputs }} USING (output_id, publication_year)
LEFT JOIN countries USING (output_id)
