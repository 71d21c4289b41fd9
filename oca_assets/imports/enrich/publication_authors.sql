-- A row for each author of each publication.
SELECT
    record_key,
    position,
    a.author.name AS name,
    a.author.orcid AS orcid,
    a.author.ids AS ids,
    a.author.affiliations AS affiliations,
    a.is_local AS is_local,
    a.person.person_id AS person_id,
    coalesce(a.person.units, []) AS units,
    a.matched_by AS matched_by,
    a.note AS note,
    [person.person_id FOR person IN a.candidates] AS candidates
FROM (
    SELECT record_key, generate_subscripts(authorships, 1) AS position, unnest(authorships) AS a
    FROM {{ publications }}
)
