-- Institutions with their ancestors, from OpenAlex's lineage and ROR's parents.
WITH RECURSIVE named AS (FROM {{ named }} WHERE entity_type = 'institution'),
-- UNION, unlike UNION ALL, ends at a cycle. The join with the registry drops dangling ids.
ror_ancestors(ror, ancestor) AS (
    SELECT ror, ror FROM {{ ror }}
    UNION
    SELECT step.ror, parent
    FROM ror_ancestors AS step
    JOIN (SELECT ror AS ancestor, unnest(parents) AS parent FROM {{ ror }}) USING (ancestor)
    WHERE parent IN (SELECT ror FROM {{ ror }})
),
-- An OpenAlex id where there is one.
ids AS (
    SELECT ror, coalesce(min(entity_id) FILTER (entity_id <> ror), ror) AS entity_id
    FROM (SELECT ror, entity_id FROM named WHERE ror IS NOT NULL UNION ALL SELECT ror, ror FROM {{ ror }})
    GROUP BY ror
),
members AS (
    SELECT if(named.entity_id = ror, ids.entity_id, named.entity_id) AS id, named.*
    FROM named LEFT JOIN ids USING (ror)
),
lineages AS (
    SELECT id, ancestor FROM (SELECT id, ror, unnest(list_append(lineage, id)) AS ancestor FROM members)
    -- An id that no work describes could be one of ROR's parents under a second id.
    WHERE ancestor IN (SELECT id FROM members) OR ror IS NULL OR ror NOT IN (SELECT ror FROM {{ ror }})
),
ancestry AS (
    FROM lineages
    UNION
    SELECT lineages.id, ids.entity_id
    FROM lineages
    JOIN members ON members.id = lineages.ancestor
    JOIN ror_ancestors USING (ror)
    JOIN ids ON ids.ror = ror_ancestors.ancestor
),
everyone AS (
    SELECT id, min(entity_name) AS entity_name, min(ror) AS ror, min(country_code) AS country_code,
        as_set(list(entity_id)) AS aliases
    FROM (
        SELECT id, entity_id, entity_name, ror, country_code FROM members
        UNION ALL BY NAME
        SELECT ancestor AS id, ror_url(ancestor) AS ror FROM ancestry
    )
    GROUP BY id
)
SELECT
    'institution' AS entity_type,
    id AS entity_id,
    coalesce(registry.name, entity_name) AS entity_name,
    ror,
    coalesce(registry.country_code, everyone.country_code) AS country_code,
    aliases,
    as_set(ancestors) AS ancestors
FROM everyone
LEFT JOIN {{ ror }} AS registry USING (ror)
LEFT JOIN (SELECT id, list(ancestor) AS ancestors FROM ancestry WHERE ancestor <> id GROUP BY id) USING (id)
