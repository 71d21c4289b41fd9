-- Fractional counting: an author's part is split equally among their countries, which are those
-- that OpenAlex gives the author and those of the author's institutions.
SELECT output_id, publication_year, country,
    part / count(*) OVER (PARTITION BY output_id, person) AS share
FROM (
    SELECT output_id, publication_year, person, part, upper(unnest(countries)) AS country
    FROM {{ authorships }}
    UNION
    SELECT output_id, publication_year, person, part, country_code FROM {{ affiliations }}
)
WHERE country <> ''
