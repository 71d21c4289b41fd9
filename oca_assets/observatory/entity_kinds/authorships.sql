-- Fractional counting: an output's weight of 1 is split equally among its authors.
-- One row for each entry in its list of authors. Two entries of one person have the same `person`.
SELECT
    output_id,
    publication_year,
    1 / authors_count AS part,
    author_key(entry.author) AS author_id,
    coalesce(author_id, place::VARCHAR) AS person,
    real_name(entry.author.id, entry.author.display_name) AS author_name,
    entry.author.orcid,
    entry.institutions,
    entry.countries
FROM (
    SELECT output_id, publication_year, authors_count,
        generate_subscripts(details.authorships, 1) AS place, unnest(details.authorships) AS entry
    FROM {{ outputs }}
)
