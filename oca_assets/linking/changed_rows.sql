-- The years of the rows that only one of two versions of a table has.
WITH both_versions AS (
    SELECT md5(to_json(whole)) AS content, {{ years }} AS years, 1 AS times FROM {{ before }} AS whole
    UNION ALL
    SELECT md5(to_json(whole)), {{ years }}, -1 FROM {{ after }} AS whole
),
changed AS (
    SELECT unnest(any_value(years)) AS year FROM both_versions GROUP BY content HAVING sum(times) <> 0
)
SELECT DISTINCT year FROM changed WHERE year IS NOT NULL ORDER BY year
