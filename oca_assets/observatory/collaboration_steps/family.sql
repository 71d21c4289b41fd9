-- Nobody is their own partner, and a university does not collaborate with its own hospital.
SELECT place, place AS relative FROM {{ partners }}
UNION
SELECT unnest([child.place, parent.place]), unnest([parent.place, child.place])
FROM (SELECT entity_type, entity_id, unnest(ancestors) AS ancestor FROM {{ organisations }})
JOIN {{ partners }} AS child USING (entity_type, entity_id)
JOIN {{ partners }} AS parent ON parent.entity_type = child.entity_type AND parent.entity_id = ancestor
    AND parent.publication_year = child.publication_year
