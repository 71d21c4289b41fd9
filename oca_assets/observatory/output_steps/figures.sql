-- Each output's access, counts and scores. These narrow rows are joined first, so that the lists of
-- authors pass through one join only.
FROM {{ access }}
LEFT JOIN {{ other_citations }} USING (output_id)
LEFT JOIN (SELECT work_id AS output_id, COLUMNS('^(score|top)_') FROM {{ scores }}) USING (output_id)
