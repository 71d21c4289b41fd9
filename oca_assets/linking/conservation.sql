-- What is wrong with one year's merged rows, worked out from the links and the works again.
WITH linked AS (
    SELECT article_id, reason, publication_year, w.work_id, w.citations_total
    FROM (SELECT article_id, reason, publication_year, unnest(works) AS w FROM {{ links }})
),
expected AS (
    SELECT work_id, citations_total FROM linked WHERE reason IS NULL AND publication_year = {{ year }}
    UNION ALL
    SELECT work_id, citations_total FROM {{ works }} ANTI JOIN linked USING (work_id)
    WHERE publication_year = {{ year }}
)
SELECT article_id AS id, 'is not in exactly one row' AS problem
FROM (
    SELECT article_id, 1 AS times FROM {{ links }} WHERE publication_year = {{ year }}
    UNION ALL
    SELECT article_id, -1 FROM {{ merged }} WHERE article_id IS NOT NULL
)
GROUP BY article_id HAVING sum(times) <> 0

UNION ALL
SELECT work_id, 'is not in exactly one row'
FROM (
    SELECT work_id, 1 AS times FROM expected
    UNION ALL
    SELECT unnest(all_work_ids), -1 FROM {{ merged }}
)
GROUP BY work_id HAVING sum(times) <> 0

UNION ALL
SELECT 'citations', 'do not add up to those of the works'
WHERE (SELECT coalesce(sum(citations_total), 0) FROM {{ merged }})
    <> (SELECT coalesce(sum(citations_total), 0) FROM expected)
