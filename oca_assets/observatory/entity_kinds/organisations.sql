-- Institutions, funders or publishers, with their ids and names in place of their numbers.
SELECT rows.* EXCLUDE (organisation), entity_number, entity_id, entity_name, ror
FROM {{ rows }} AS rows JOIN {{ organisations }} USING (organisation)
WHERE entity_type = {{ kind }}
