-- An author's countries are those that OpenAlex gives the author, and those of their institutions.
SELECT index, position, entity, is_paying
FROM (
    SELECT index, position, country, is_paying FROM {{ affiliations }}
    UNION ALL
    SELECT index, position, country_code, is_paying FROM {{ affiliations }} JOIN {{ organisations }} USING (organisation)
    WHERE country_code <> country OR country IS NULL
)
JOIN (SELECT country, index AS entity FROM {{ countries }}) USING (country)
