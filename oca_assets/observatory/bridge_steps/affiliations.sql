-- Each institution and each country of each author, as numbers: the lists of authors are read once
-- for all of them. Two entries of one person have the same `person`. Rows can repeat.
WITH entries AS (
    SELECT output_number, publication_year, authors_count,
        generate_subscripts(details.authorships, 1) AS place, unnest(details.authorships) AS entry
    FROM {{ outputs }}
),
-- The two lists run side by side, and the shorter ends in nulls.
named AS (
    SELECT output_number, publication_year, authors_count,
        if(author_id IS NULL, -place, entity_number('author', author_id)) AS person,
        unnest([organisation_key(i.id, i.ror, i.display_name) FOR i IN entry.institutions]) AS alias,
        unnest(entry.countries) AS country
    FROM (SELECT *, author_key(entry.author) AS author_id FROM entries)
)
SELECT output_number, publication_year, authors_count::INTEGER AS authors_count, person, organisation,
    nullif(upper(country), '') AS country
FROM named
LEFT JOIN (
    SELECT organisation, unnest(aliases) AS alias FROM {{ organisations }} WHERE entity_type = 'institution'
) USING (alias)
