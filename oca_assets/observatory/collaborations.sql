-- Pairs far outnumber everything else, so they are made and counted as pairs of numbers.
WITH entities AS MATERIALIZED (
    SELECT row_number() OVER ()::INTEGER AS entity, *
    FROM (
        SELECT entity_type, entity_id, publication_year, min(entity_name) AS entity_name
        FROM {{ bridge }} GROUP BY ALL
    )
),
members AS MATERIALIZED (
    SELECT openalex_number('W', output_id) AS output, entity,
        entity_type IN ('country', 'institution', 'funder') AND is_inherited = 0 AS is_partner
    FROM {{ bridge }}
    ANTI JOIN (
        SELECT output_id, entity_type FROM {{ bridge }}
        WHERE entity_type IN ('author', 'institution', 'funder') AND is_inherited = 0
        GROUP BY ALL HAVING count(*) > {{ most }}
    ) USING (output_id, entity_type)
    JOIN entities USING (entity_type, entity_id, publication_year)
),
-- A university does not collaborate with its own hospital.
family AS (
    SELECT unnest([child.entity, parent.entity]) AS entity,
        unnest([parent.entity, child.entity]) AS partner
    FROM (SELECT entity_type, entity_id, unnest(ancestors) AS ancestor FROM {{ organisations }})
    JOIN entities AS child USING (entity_type, entity_id)
    JOIN entities AS parent ON parent.entity_id = ancestor AND parent.entity_type = 'institution'
        AND parent.publication_year = child.publication_year
),
pairs AS (
    SELECT entity, partner, count(*) AS outputs_count
    FROM members
    JOIN (SELECT output, entity AS partner FROM members WHERE is_partner) USING (output)
    WHERE entity <> partner
    GROUP BY ALL
)
FROM pairs
ANTI JOIN family USING (entity, partner)
JOIN entities USING (entity)
JOIN (
    SELECT entity AS partner, entity_type AS partner_type, entity_id AS partner_id,
        entity_name AS partner_name
    FROM entities WHERE entity_type IN ('country', 'institution', 'funder')
) USING (partner)
