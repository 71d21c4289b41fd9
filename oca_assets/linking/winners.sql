-- A work goes to at most one article, so that no citation counts twice.
WITH claims AS (
    SELECT claims.*, works.title, titles, is_notice,
        pid_v2[1] AS lowest_pid, collection[1] AS lowest_collection,
        count(*) OVER (PARTITION BY work_number) AS claimants
    FROM {{ claims }} AS claims
    JOIN {{ works }} AS works USING (work_number)
    JOIN {{ articles }} USING (article_id)
),
winners AS (
    SELECT work_number, article_id AS winner
    FROM claims
    WHERE NOT is_unlinked
    QUALIFY row_number() OVER (
        PARTITION BY work_number
        ORDER BY
            precedence,
            flag(if(claimants > 1, list_contains(titles, normal_title(title)), false)) DESC,
            is_notice,
            is_main_doi DESC,
            lowest_pid,
            lowest_collection,
            article_id
    ) = 1
)
SELECT work_number, article_id, doi, linked_by, is_unlinked, winner
FROM claims LEFT JOIN winners USING (work_number)
