-- A work that no DOI or correction links goes to the article that finds it by title, journal and
-- year, unless a second article does too (method: Linking, 1).
WITH unlinked AS MATERIALIZED (
    SELECT work_number, title, publication_year, unnest([j.number FOR j IN journals]) AS source_number
    FROM {{ works }} ANTI JOIN (FROM {{ settled }} WHERE winner IS NOT NULL) USING (work_number)
),
-- Two rivals are enough to leave a work unlinked, and n of them for n works would make n² claims.
rivals AS (
    FROM (
        SELECT *, article_id IN (
            SELECT article_id FROM {{ decided }} WHERE action = 'unlink' AND article_id IS NOT NULL
        ) AS may_be_unlinked
        FROM {{ searches }}
    )
    QUALIFY may_be_unlinked OR row_number() OVER (
        PARTITION BY title, source_number, publication_year, may_be_unlinked ORDER BY article_id
    ) <= 2
),
claims AS (
    SELECT DISTINCT work_number, article_id
    FROM (SELECT * REPLACE (normal_title(title) AS title) FROM unlinked)
    JOIN rivals USING (title, source_number, publication_year)
),
judged AS (
    SELECT *, {% include "linking/is_unlinked.sql" %} FROM claims
)
SELECT work_number, article_id, NULL::VARCHAR AS doi, 'title' AS linked_by, is_unlinked,
    if(is_unlinked, NULL, article_id) AS winner
FROM judged
QUALIFY is_unlinked OR count(*) FILTER (NOT is_unlinked) OVER (PARTITION BY work_number) = 1
