-- A group has the outputs of its members and of their descendants. A member that is listed by a
-- withdrawn ROR id is that id's successor.
WITH members AS (
    SELECT group_name, entity_id
    FROM (SELECT entity_id, unnest(list_append(former_rors, ror)) AS ror FROM {{ institutions }})
    JOIN {{ groups }} USING (ror)
)
SELECT DISTINCT output_id, publication_year, group_name AS entity_id, group_name AS entity_name
FROM {{ output_institutions }} JOIN members USING (entity_id)
