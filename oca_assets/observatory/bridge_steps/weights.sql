-- Fractional counting: an output's weight of 1 is split equally among its authors, and an author's
-- part among their institutions, or their countries, as `unit` says. A part with none goes to nobody.
WITH own AS MATERIALIZED (
    SELECT DISTINCT output_number, publication_year, authors_count, person, {{ unit | name }}
    FROM {{ rows }} WHERE {{ unit | name }} IS NOT NULL
),
several AS (SELECT output_number, person, count(*) AS units FROM own GROUP BY ALL HAVING units > 1)
SELECT output_number, publication_year, {{ unit | name }},
    stable_sum_of_small(1 / authors_count / coalesce(units, 1)) AS fractional_weight
FROM own LEFT JOIN several USING (output_number, person)
GROUP BY ALL
