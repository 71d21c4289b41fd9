-- A work that no DOI or correction links goes to the article that finds it by title, journal and
-- year, unless a second article does too (method: Linking, 1).
WITH unlinked AS MATERIALIZED (
    SELECT work_number, title, publication_year, unnest([j.number FOR j IN journals]) AS source_number
    FROM {{ works }} ANTI JOIN (FROM {{ settled }} WHERE winner IS NOT NULL) USING (work_number)
),
claims AS (
    SELECT DISTINCT work_number, article_id
    FROM (SELECT * REPLACE (normal_title(title) AS title) FROM unlinked)
    JOIN {{ searches }} USING (title, source_number, publication_year)
),
judged AS (
    SELECT *, {% include "linking/is_unlinked.sql" %} FROM claims
)
SELECT work_number, article_id, NULL::VARCHAR AS doi, 'title' AS linked_by, is_unlinked,
    if(is_unlinked, NULL, article_id) AS winner
FROM judged
QUALIFY is_unlinked OR count(*) FILTER (NOT is_unlinked) OVER (PARTITION BY work_number) = 1
