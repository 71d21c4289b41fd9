-- `value`, for each row that only one of two versions of a table has.
WITH both_versions AS (
    SELECT md5(to_json(whole)) AS content, {{ value }} AS value, 1 AS times FROM {{ before }} AS whole
    UNION ALL
    SELECT md5(to_json(whole)), {{ value }}, -1 FROM {{ after }} AS whole
)
SELECT any_value(value) AS value FROM both_versions GROUP BY content HAVING sum(times) <> 0
