-- The members of each group. One that is listed by a withdrawn ROR id is that id's successor.
SELECT organisation AS part, group_name AS entity_id, group_name AS entity_name
FROM (
    SELECT organisation, unnest(list_append(former_rors, ror)) AS ror FROM {{ organisations }}
    WHERE entity_type = 'institution'
)
JOIN {{ groups }} USING (ror)
