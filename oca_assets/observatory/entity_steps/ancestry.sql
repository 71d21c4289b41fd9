-- Each organisation with each of its ancestors.
SELECT child, organisation
FROM (SELECT organisation AS child, entity_type, unnest(ancestors) AS entity_id FROM {{ organisations }})
JOIN {{ organisations }} USING (entity_type, entity_id)
