-- The country, subregion or region, as `kind` says, that each country is or is in.
SELECT index AS part, {{ kind | name }} AS entity_id,
    coalesce({{ (kind ~ '_name') | name }}, entity_id) AS entity_name
FROM {{ countries }}
WHERE entity_id IS NOT NULL
