-- Each category as a reader is shown it. Some subfields share a name, and get their field's after
-- it. Where that does not tell two categories apart, their ids do.
WITH names AS MATERIALIZED (
    SELECT category_openalex_id, arg_max(category_id, publication_year) AS name,
        count(*) OVER (PARTITION BY name) > 1 AS is_shared
    FROM {{ metrics }} GROUP BY category_openalex_id
),
fields AS (
    SELECT category_openalex_id, arg_max(field, (publication_year, field)) AS field
    FROM {{ rows }} SEMI JOIN (FROM names WHERE is_shared) USING (category_openalex_id)
    GROUP BY category_openalex_id
)
SELECT category_openalex_id,
    CASE
        WHEN name IS NULL THEN without_openalex_url(category_openalex_id)
        WHEN NOT is_shared THEN name
        WHEN count(field) OVER (PARTITION BY name, field) = 1 THEN name || ' (' || field || ')'
        ELSE name || ' (' || without_openalex_url(category_openalex_id) || ')'
    END AS category_label
FROM names LEFT JOIN fields USING (category_openalex_id)
