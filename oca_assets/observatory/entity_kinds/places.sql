-- Countries, subregions or regions, as `kind` says. Each weighs what its countries' shares add up to.
SELECT output_id, publication_year, {{ kind | name }} AS entity_id,
    coalesce({{ (kind ~ '_name') | name }}, entity_id) AS entity_name,
    stable_sum(share) AS fractional_weight
FROM {{ country_shares }} LEFT JOIN {{ countries }} USING (country)
WHERE entity_id IS NOT NULL
GROUP BY ALL
