-- Funders and publishers with their ancestors. A parent that no work names becomes one of them.
WITH RECURSIVE known AS (
    SELECT entity_type, entity_id, unnest(aliases) AS alias FROM {{ organisations }}
),
steps AS (
    SELECT parents.entity_type, coalesce(below.entity_id, child) AS entity_id,
        coalesce(above.entity_id, parent) AS ancestor, parent_name
    FROM {{ parents }} AS parents
    LEFT JOIN known AS below ON below.entity_type = parents.entity_type AND below.alias = child
    LEFT JOIN known AS above ON above.entity_type = parents.entity_type AND above.alias = parent
),
-- UNION, unlike UNION ALL, ends at a cycle.
reached(entity_type, entity_id, ancestor) AS (
    SELECT entity_type, entity_id, ancestor FROM steps
    UNION
    SELECT reached.entity_type, reached.entity_id, steps.ancestor
    FROM reached JOIN steps ON steps.entity_type = reached.entity_type AND steps.entity_id = reached.ancestor
),
unnamed AS (
    SELECT entity_type, ancestor AS entity_id, min(parent_name) AS entity_name, [ancestor] AS aliases,
        []::VARCHAR[] AS former_rors
    FROM steps
    SEMI JOIN (
        SELECT entity_type, ancestor FROM reached SEMI JOIN known USING (entity_type, entity_id)
    ) USING (entity_type, ancestor)
    ANTI JOIN (SELECT entity_type, entity_id AS ancestor FROM known) USING (entity_type, ancestor)
    GROUP BY entity_type, ancestor
)
SELECT * REPLACE (as_set(ancestors) AS ancestors)
FROM (FROM {{ organisations }} UNION ALL BY NAME FROM unnamed)
LEFT JOIN (
    SELECT entity_type, entity_id, list(ancestor) AS ancestors
    FROM reached WHERE ancestor <> entity_id GROUP BY ALL
) USING (entity_type, entity_id)
