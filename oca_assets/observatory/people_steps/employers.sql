-- The institution behind each id that ORCID gives an employer. ROR's records map GRID's ids and the
-- Funder Registry's, but not Ringgold's.
WITH institutions AS (
    SELECT ror, min(entity_id) AS entity_id
    FROM (
        SELECT entity_id, unnest(list_append(former_rors, ror)) AS ror
        FROM {{ organisations }} WHERE entity_type = 'institution'
    )
    GROUP BY ror
),
ids AS (
    SELECT unnest([ror] || grid_ids || funder_dois) AS id, ror FROM {{ ror }}
    UNION ALL
    SELECT ror, ror FROM institutions
)
SELECT id, min(coalesce(entity_id, ror)) AS institution_id
FROM ids LEFT JOIN institutions USING (ror)
GROUP BY id
-- An id that leads to several institutions names none.
HAVING count(DISTINCT coalesce(entity_id, ror)) = 1
