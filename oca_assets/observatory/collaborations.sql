WITH members AS MATERIALIZED (
    SELECT output_id, publication_year, entity_type, entity_id, is_inherited
    FROM {{ bridge }}
    ANTI JOIN (
        SELECT output_id, entity_type FROM {{ bridge }}
        WHERE entity_type IN ('author', 'institution', 'funder') AND is_inherited = 0
        GROUP BY ALL HAVING count(*) > {{ most }}
    ) USING (output_id, entity_type)
),
pairs AS (
    SELECT entity.entity_type, entity.entity_id, entity.publication_year,
        partner.entity_type AS partner_type, partner.entity_id AS partner_id, count(*) AS outputs_count
    FROM members AS entity
    JOIN (
        FROM members WHERE entity_type IN ('country', 'institution', 'funder') AND is_inherited = 0
    ) AS partner USING (output_id)
    WHERE entity.entity_id <> partner.entity_id OR entity.entity_type <> partner.entity_type
    GROUP BY ALL
),
-- A university does not collaborate with its own hospital.
family AS (
    SELECT 'institution' AS entity_type, 'institution' AS partner_type,
        unnest([entity_id, ancestor]) AS entity_id, unnest([ancestor, entity_id]) AS partner_id
    FROM (SELECT entity_id, unnest(ancestors) AS ancestor FROM {{ organisations }})
),
names AS MATERIALIZED (
    SELECT entity_type, entity_id, publication_year, min(entity_name) AS entity_name
    FROM {{ bridge }} GROUP BY ALL
)
FROM pairs
ANTI JOIN family USING (entity_type, entity_id, partner_type, partner_id)
JOIN names USING (entity_type, entity_id, publication_year)
JOIN (
    SELECT entity_type AS partner_type, entity_id AS partner_id, publication_year, entity_name AS partner_name
    FROM names WHERE entity_type IN ('country', 'institution', 'funder')
) USING (partner_type, partner_id, publication_year)
