-- The scored outputs of some entities. Their order makes the draws independent of the input's.
SELECT unit, fractional_weight,
    {% for name, source in figures.items() %}{{ source | name }} AS {{ name | name }}, {% endfor %}

FROM {{ outputs }}
JOIN (FROM {{ bridge }} JOIN {{ units }} USING (entity_number, publication_year)) USING (output_number)
WHERE score_all_time IS NOT NULL
ORDER BY unit, output_number
