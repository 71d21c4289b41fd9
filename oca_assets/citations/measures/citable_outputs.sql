-- "Journal indicators" in docs/citations.md: a row for each year Y and each journal with a citable
-- output in Y-5 to Y, and what its ratios divide by.
WITH published AS (
    SELECT journal_number, publication_year, count(*) AS outputs
    FROM {{ nodes }} WHERE is_citable AND publication_year IS NOT NULL
    GROUP BY ALL
)
SELECT journal_number, (publication_year + age)::INTEGER AS citing_year,
    sum(if(age = 0, outputs, 0))::BIGINT AS citable_outputs_of_year,
    sum(if(age BETWEEN 1 AND 2, outputs, 0))::BIGINT AS citable_outputs_2y,
    sum(if(age BETWEEN 1 AND 3, outputs, 0))::BIGINT AS citable_outputs_3y,
    sum(if(age BETWEEN 0 AND 3, outputs, 0))::BIGINT AS citable_outputs_4y,
    sum(if(age BETWEEN 1 AND 5, outputs, 0))::BIGINT AS citable_outputs_5y,
    count_if(age <= 3) = 4 AS published_in_each_of_4y
FROM published, range(6) AS ages (age)
WHERE publication_year + age <= {{ last_year }}
GROUP BY ALL
