-- Countries, subregions or regions, as `kind` says. Each weighs what its countries' weights add up to.
SELECT output_number, publication_year, {{ kind | name }} AS entity_id,
    coalesce({{ (kind ~ '_name') | name }}, entity_id) AS entity_name,
    stable_sum_of_small(fractional_weight) AS fractional_weight
FROM {{ country_weights }} LEFT JOIN {{ countries }} USING (country)
WHERE entity_id IS NOT NULL
GROUP BY ALL
