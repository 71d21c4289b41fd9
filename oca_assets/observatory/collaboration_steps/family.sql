-- Nobody is their own partner, and a university does not collaborate with its own hospital.
SELECT partner_number AS entity_number, partner FROM {{ partner_keys }}
UNION ALL
SELECT unnest([child.partner_number, parent.partner_number]), unnest([parent.partner, child.partner])
FROM (SELECT entity_type, entity_id, unnest(ancestors) AS ancestor FROM {{ organisations }})
JOIN {{ partner_keys }} AS child ON child.partner_type = entity_type AND child.partner_id = entity_id
JOIN {{ partner_keys }} AS parent ON parent.partner_type = entity_type AND parent.partner_id = ancestor
    AND parent.publication_year = child.publication_year
