-- An author's countries are those that OpenAlex gives the author, and those of their institutions.
SELECT output_number, publication_year, authors_count, person, country FROM {{ rows }}
UNION ALL
SELECT output_number, publication_year, authors_count, person, nullif(country_code, '')
FROM {{ rows }} JOIN {{ organisations }} USING (organisation)
WHERE country_code IS DISTINCT FROM country
