-- The funders that works name, with the country that other sources than the registry give them.
SELECT entity_id, entity_name, ror, aliases,
    coalesce(listed.country_code, upper(linked.country_code)) AS country_code
FROM {{ organisations }}
LEFT JOIN {{ ror }} AS listed USING (ror)
LEFT JOIN {{ linked }} AS linked USING (entity_id)
WHERE entity_type = 'funder'
