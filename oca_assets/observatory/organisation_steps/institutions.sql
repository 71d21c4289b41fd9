-- Institutions with their ancestors, from OpenAlex's lineage and ROR's parents. Wherever a withdrawn
-- ROR id stands, its successor counts.
WITH named AS (
    SELECT * EXCLUDE (successor) REPLACE (coalesce(successor, ror) AS ror),
        successor IS NOT NULL AS is_withdrawn
    FROM {{ named }} LEFT JOIN {{ successors }} USING (ror)
    WHERE entity_type = 'institution'
),
-- An OpenAlex id where there is one.
ids AS (
    SELECT ror, coalesce(min(entity_id) FILTER (entity_id <> ror), ror) AS entity_id
    FROM (
        SELECT ror, if(is_withdrawn, ror, entity_id) AS entity_id FROM named WHERE ror IS NOT NULL
        UNION ALL
        SELECT ror, ror FROM {{ ror }}
    )
    GROUP BY ror
),
members AS (
    SELECT if(is_withdrawn OR named.entity_id = ror, ids.entity_id, named.entity_id) AS id, named.*
    FROM named LEFT JOIN ids USING (ror)
),
lineages AS (
    SELECT child.id, coalesce(described.id, listed) AS ancestor
    FROM (
        SELECT id, ror, unnest(list_append(if(is_withdrawn, [], lineage), entity_id)) AS listed
        FROM members
    ) AS child
    LEFT JOIN members AS described ON described.entity_id = listed
    -- An id that no work describes could be one of ROR's parents under a second id.
    WHERE described.id IS NOT NULL OR child.ror IS NULL OR child.ror NOT IN (SELECT ror FROM {{ ror }})
),
ancestry AS (
    FROM lineages
    UNION
    SELECT lineages.id, ids.entity_id
    FROM lineages
    JOIN members ON members.id = lineages.ancestor
    JOIN {{ ror_ancestors }} AS ror_ancestors USING (ror)
    JOIN ids ON ids.ror = ror_ancestors.ancestor
),
everyone AS (
    SELECT id,
        arg_min(entity_name, (is_withdrawn, entity_name)) AS entity_name,
        min(ror) AS ror,
        arg_min(country_code, (is_withdrawn, country_code)) AS country_code,
        as_set(list(entity_id)) AS aliases
    FROM (
        SELECT id, entity_id, entity_name, ror, country_code, is_withdrawn FROM members
        UNION ALL BY NAME
        SELECT ancestor AS id, ids.ror FROM ancestry LEFT JOIN ids ON ids.entity_id = ancestor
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
    as_set(ancestors) AS ancestors,
    as_set(former_rors) AS former_rors
FROM everyone
LEFT JOIN {{ ror }} AS registry USING (ror)
LEFT JOIN (SELECT id, list(ancestor) AS ancestors FROM ancestry WHERE ancestor <> id GROUP BY id) USING (id)
LEFT JOIN (
    SELECT successor AS ror, list(withdrawn.ror) AS former_rors
    FROM {{ successors }} AS withdrawn GROUP BY successor
) USING (ror)
