-- The funders, each with its predecessors' ids and with what the Funder Registry says of it.
WITH merged AS (
    SELECT id AS entity_id, min(funder_doi) AS funder_doi,
        min(entity_name) FILTER (members.entity_id = id) AS entity_name,
        min(ror) FILTER (members.entity_id = id) AS ror,
        min(country_code) FILTER (members.entity_id = id) AS country_code,
        as_set(flatten(list(aliases))) AS aliases
    FROM {{ members }} AS members GROUP BY id
)
SELECT 'funder' AS entity_type, entity_id, ror,
    -- Crossref has a name only as publishers typed it.
    coalesce(if(contains(entity_id, 'openalex.org/'), entity_name, NULL), name, entity_name) AS entity_name,
    coalesce(registry.country_code, merged.country_code) AS country_code,
    aliases, []::VARCHAR[] AS former_rors, funder_doi, funder_kind
FROM merged LEFT JOIN {{ registry }} AS registry USING (funder_doi)
