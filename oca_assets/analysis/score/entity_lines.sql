-- An entity's outputs, as the lines of a set. `named` has a row for each id of each set.
WITH own AS MATERIALIZED (
    SELECT group_number, input, "group", output_number,
        -- One ORCID can stand on two of OpenAlex's authors.
        max(nullif(entity_weight(fractional_weight, weight_with_descendants), 0)) AS fractional_weight
    FROM {{ output_entities }} JOIN {{ named }} USING (entity_type, entity_id)
    GROUP BY ALL
)
SELECT own.* EXCLUDE (output_number), output_id AS work_id, publication_year, title, all_work_ids,
    CASE
        WHEN {{ excludes_retracted }} AND is_retracted = 1 THEN 'retracted'
        WHEN output_type NOT IN {{ counted_types }} THEN 'type: ' || output_type
        WHEN journal_id IS NULL THEN 'no_journal'
    END AS reason,
    row_number() OVER (ORDER BY group_number, publication_year, output_number) AS position
FROM {{ outputs }} JOIN own USING (output_number)
