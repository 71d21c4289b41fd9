-- Each entity with each of its outputs. Only an output that is in a cohort counts for its scores.
SELECT *, output_number AS member,
    if(score_all_time IS NULL, NULL, 1) AS in_full,
    if(score_all_time IS NULL, NULL, weight) AS in_part
FROM {{ facts }} JOIN (
    SELECT output_number, entity_type, entity_number, publication_year, apc_weight,
        nullif(entity_weight(fractional_weight, weight_with_descendants), 0) AS weight
    FROM {{ of.output_entities }}
) USING (output_number)
