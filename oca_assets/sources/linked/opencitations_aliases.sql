-- One round of joining: of two linked works, the higher takes the lower's number, and each OMID
-- follows its work. The rounds end when nothing changes.
WITH linked AS (
    SELECT coalesce(a.work, one) AS one_work, coalesce(b.work, other) AS other_work
    FROM {{ links }}
    LEFT JOIN {{ aliases }} AS a ON a.omid = one
    LEFT JOIN {{ aliases }} AS b ON b.omid = other
)
SELECT omid, min(work) AS work
FROM (
    SELECT greatest(one_work, other_work) AS omid, least(one_work, other_work) AS work
    FROM linked WHERE one_work <> other_work
    UNION ALL
    SELECT a.omid, coalesce(b.work, a.work)
    FROM {{ aliases }} AS a LEFT JOIN {{ aliases }} AS b ON b.omid = a.work
)
GROUP BY omid
