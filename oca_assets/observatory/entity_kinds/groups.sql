-- A group has the outputs of its members and of their descendants. A member that is listed by a
-- withdrawn ROR id is that id's successor.
WITH members AS (
    SELECT group_name, organisation
    FROM (SELECT organisation, unnest(list_append(former_rors, ror)) AS ror FROM {{ organisations }})
    JOIN {{ groups }} USING (ror)
)
SELECT DISTINCT output_number, publication_year, group_name AS entity_id, group_name AS entity_name
FROM {{ rows }} JOIN members USING (organisation)
