-- The institutions and publishers that works name, completed from OpenAlex's own records of them, and
-- with all that stand above them. What the works say goes first.
WITH RECURSIVE records AS (
    SELECT 'institution' AS entity_type, id AS entity_id, display_name, ror, country_code, lineage,
        0 AS precedence
    FROM {{ institutions }}
    UNION ALL BY NAME
    SELECT 'publisher' AS entity_type, id AS entity_id, display_name,
        list_append(lineage, parent_publisher.id) AS lineage, 0 AS precedence
    FROM {{ publishers }}
    -- A part of a snapshot can lack a parent's own record, which its child's then stands in for.
    UNION ALL BY NAME
    SELECT 'institution' AS entity_type, other.id AS entity_id, other.display_name, other.ror,
        other.country_code, 1 AS precedence
    FROM (SELECT unnest(associated_institutions) AS other FROM {{ institutions }})
    UNION ALL BY NAME
    SELECT 'publisher' AS entity_type, parent_publisher.id AS entity_id, parent_publisher.display_name,
        1 AS precedence
    FROM {{ publishers }}
),
described AS MATERIALIZED (
    SELECT entity_type, entity_id,
        arg_min(display_name, (precedence, display_name)) AS entity_name,
        arg_min(ror_url(ror), (precedence, ror)) AS ror,
        arg_min(upper(country_code), (precedence, country_code)) AS country_code,
        as_set([id FOR id IN flatten(list(lineage)) IF NOT stands_for_nobody(id)]) AS lineage
    FROM records WHERE entity_id IS NOT NULL
    GROUP BY entity_type, entity_id
),
completed AS MATERIALIZED (
    SELECT entity_type, entity_id,
        {% for name in ('entity_name', 'ror', 'country_code') %}
        coalesce(named.{{ name | name }}, described.{{ name | name }}) AS {{ name | name }},
        {% endfor %}
        as_set(list_concat(named.lineage, described.lineage)) AS lineage,
        named_lineage,
        named.entity_id IS NOT NULL AS is_named
    FROM {{ named }} AS named FULL JOIN described USING (entity_type, entity_id)
),
-- UNION, unlike UNION ALL, ends at a cycle.
reached(entity_type, entity_id) AS (
    SELECT entity_type, entity_id FROM completed WHERE is_named
    UNION
    SELECT entity_type, unnest(lineage) FROM reached JOIN completed USING (entity_type, entity_id)
)
SELECT * EXCLUDE (is_named) FROM completed SEMI JOIN reached USING (entity_type, entity_id)
