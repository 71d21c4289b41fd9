-- An author's countries are those that OpenAlex gives the author, and those of their institutions.
SELECT place, seat, entity
FROM (
    SELECT place, seat, country FROM {{ affiliations }}
    UNION ALL
    SELECT place, seat, country_code FROM {{ affiliations }} JOIN {{ organisations }} USING (organisation)
    WHERE country_code <> country OR country IS NULL
)
JOIN (SELECT country, place AS entity FROM {{ countries }}) USING (country)
