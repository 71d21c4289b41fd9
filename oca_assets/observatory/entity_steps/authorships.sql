-- Each author, with each institution and each country: the lists of authors are read only here.
-- Two entries of one person have the same `person`, so rows can repeat.
WITH entries AS (
    SELECT output_number, publication_year, authors_count::INTEGER AS authors_count,
        authors_count <> details.authorships_count AS may_repeat,
        apc_usd IS NOT NULL AS has_fee,
        coalesce(if(has_fee, list_bool_or([a.is_corresponding FOR a IN details.authorships]), NULL), false) AS is_marked,
        generate_subscripts(details.authorships, 1)::INTEGER AS position, unnest(details.authorships) AS entry
    FROM {{ outputs }}
),
-- The lists run side by side, and the shorter ones end in nulls.
side_by_side AS (
    SELECT output_number, publication_year, authors_count, may_repeat, position,
        -- A fee falls on the corresponding authors, or on the first where none is marked.
        has_fee AND coalesce(if(is_marked, entry.is_corresponding, position = 1), false) AS is_paying,
        if(author_id IS NULL, -position, entity_number('author', author_id)) AS person,
        unnest([author_id]) AS author_id,
        unnest([real_name(entry.author.id, entry.author.display_name)]) AS author_name,
        unnest([entry.author.orcid]) AS orcid,
        unnest(entry.institutions) AS institution,
        unnest(entry.countries) AS country
    FROM (SELECT *, author_key(entry.author) AS author_id FROM entries)
)
SELECT side_by_side.* EXCLUDE (institution) REPLACE (nullif(upper(country), '') AS country), organisation
FROM side_by_side
LEFT JOIN (
    SELECT organisation, unnest(aliases) AS alias FROM {{ organisations }} WHERE entity_type = 'institution'
) ON alias = organisation_key(institution.id, institution.ror, institution.display_name)
