-- The parents of publishers, from OpenAlex's lineage, and of funders, where ROR has one funder above
-- another. `child` and `parent` are any of their aliases.
SELECT entity_type, entity_id AS child, parent,
    [pair[2] FOR pair IN named_lineage IF pair[1] = parent][1] AS parent_name
FROM (SELECT *, unnest(lineage) AS parent FROM {{ named }} WHERE entity_type = 'publisher')
UNION ALL
SELECT child.entity_type, child.aliases[1], parent.aliases[1], parent.entity_name
FROM {{ organisations }} AS child
JOIN {{ ror_ancestors }} AS above USING (ror)
JOIN {{ organisations }} AS parent ON parent.ror = above.ancestor AND parent.ror <> child.ror
WHERE child.entity_type = 'funder' AND parent.entity_type = 'funder'
