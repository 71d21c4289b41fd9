-- Fractional counting: an output's weight of 1 is split equally among its authors, and an author's
-- part among their institutions, or their countries, as `unit` says. A part with none goes to nobody.
WITH own AS MATERIALIZED (
    SELECT DISTINCT output_number, publication_year, authors_count, person, {{ unit | name }}
    FROM {{ rows }} WHERE {{ unit | name }} IS NOT NULL
)
SELECT output_number, publication_year, {{ unit | name }},
    stable_sum(1 / authors_count / units) AS fractional_weight
FROM own JOIN (SELECT output_number, person, count(*) AS units FROM own GROUP BY ALL) USING (output_number, person)
GROUP BY ALL
