-- A work goes to at most one article, so that no citation counts twice (method: Linking, 2).
WITH contested AS MATERIALIZED (
    SELECT work_number, title FROM {{ works }}
    SEMI JOIN (SELECT work_number FROM {{ claims }} GROUP BY ALL HAVING count(*) > 1) USING (work_number)
),
with_its_title AS (
    SELECT work_number, article_id, true AS has_its_title
    FROM (
        SELECT work_number, article_id, title
        FROM (SELECT work_number, normal_title(title) AS title FROM contested)
        JOIN {{ claims }} USING (work_number)
    )
    SEMI JOIN (SELECT article_id, unnest(titles) AS title FROM {{ articles }}) USING (article_id, title)
),
winners AS (
    SELECT work_number, article_id AS winner
    FROM {{ claims }}
    LEFT JOIN with_its_title USING (work_number, article_id)
    WHERE NOT is_unlinked
    QUALIFY row_number() OVER (
        PARTITION BY work_number
        ORDER BY precedence, flag(has_its_title) DESC, standing, article_id
    ) = 1
)
SELECT work_number, article_id, doi, linked_by, is_unlinked, winner
FROM {{ claims }} SEMI JOIN {{ works }} USING (work_number) LEFT JOIN winners USING (work_number)
