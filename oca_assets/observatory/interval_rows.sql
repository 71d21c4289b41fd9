-- The scored outputs of some entities. Their order makes the draws independent of the input's.
SELECT unit, fractional_weight,
    {% for name, source in figures.items() %}{{ source | name }} AS {{ name | name }}, {% endfor %}

FROM {{ outputs }} JOIN {{ members }} USING (output_number)
WHERE score_all_time IS NOT NULL
ORDER BY unit, output_number
