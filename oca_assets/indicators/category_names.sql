-- A cohort's name is the one that its most recently updated work gives it.
SELECT publication_year, category_openalex_id, latest(category_name, updated_at) AS category_id
FROM (
    SELECT publication_year, category_openalex_id, category_name, max(updated_at) AS updated_at
    FROM {{ rows }} GROUP BY ALL
)
GROUP BY ALL
