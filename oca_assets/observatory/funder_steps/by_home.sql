-- A country or an institution has a `home` country of its own. For it, a funder is domestic if it is
-- of that country, whichever countries the output's other authors are of.
WITH homes AS (
    SELECT entity_number(entity_type, entity_id) AS entity_number, country_code AS home
    FROM {{ organisations }} WHERE entity_type = 'institution' AND country_code <> ''
    UNION
    SELECT entity_number, entity_id FROM {{ keys }} WHERE entity_type = 'country'
)
SELECT entity_number, publication_year,
    count(*) FILTER (list_contains(funder_countries, home)) AS domestic_funded_count,
    count(*) FILTER (len(funder_countries) > list_contains(funder_countries, home)::INTEGER)
        AS international_funded_count
FROM (FROM {{ output_entities }} WHERE entity_type IN ('country', 'institution'))
JOIN {{ outputs }} USING (output_number)
JOIN homes USING (entity_number)
GROUP BY ALL
