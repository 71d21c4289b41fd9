-- "Source-normalised impact" in docs/citations.md: the sum of 1 / (p · r) over a journal's active
-- links. `links` is as in `recent_links.sql`.
WITH active AS NOT MATERIALIZED (
    SELECT *, active_citing_number AS citing_number
    FROM {{ links }} WHERE active_citing_number IS NOT NULL
),
citing_outputs AS MATERIALIZED (
    SELECT citing_number, citing_journal_number AS journal_number, citing_year, count(*) AS r
    FROM active GROUP BY ALL
),
citing_journals AS (
    SELECT journal_number, citing_year, count(*) / citable_outputs_of_year AS p
    FROM citing_outputs JOIN {{ sizes }} USING (journal_number, citing_year)
    WHERE published_in_each_of_4y
    GROUP BY journal_number, citing_year, citable_outputs_of_year
    HAVING p >= 0.2
),
weights AS (
    SELECT citing_number, 1 / (p * r) AS weight
    FROM citing_outputs JOIN citing_journals USING (journal_number, citing_year)
)
SELECT cited_journal_number AS journal_number, citing_year, stable_sum(weight) AS weighted_links
FROM active JOIN weights USING (citing_number)
GROUP BY ALL
