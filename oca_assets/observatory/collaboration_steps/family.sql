-- Nobody is their own partner, and a university does not collaborate with its own hospital.
WITH ancestry AS (
    SELECT entity_number(entity_type, entity_id) AS child, entity_number(entity_type, ancestor) AS parent
    FROM (SELECT entity_type, entity_id, unnest(ancestors) AS ancestor FROM {{ organisations }})
),
family (entity_number, relative) AS (
    SELECT entity_number, entity_number FROM {{ partners }}
    UNION SELECT unnest([child, parent]), unnest([parent, child]) FROM ancestry
)
SELECT entities.index, partners.index
FROM {{ entities }} AS entities
JOIN family USING (entity_number)
JOIN {{ partners }} AS partners
    ON partners.entity_number = relative AND partners.publication_year = entities.publication_year
