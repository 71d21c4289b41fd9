-- Each old cohort's mean, grown as the citations of its works that are still there have grown.
WITH survivors AS (
    SELECT old.publication_year, old.category_openalex_id,
        sum(old.citations) AS before, sum(new.citations) AS after, count(*) AS n
    FROM {{ old }} AS old JOIN {{ new }} AS new USING (work_id)
    GROUP BY ALL
)
SELECT publication_year, category_openalex_id,
    CASE
        WHEN n IS NULL THEN mean
        WHEN before = 0 THEN mean + after / n
        ELSE mean * after / before
    END AS mean
FROM {{ old_means }} LEFT JOIN survivors USING (publication_year, category_openalex_id)
