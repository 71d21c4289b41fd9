-- "Outputs": each work with its output.
FROM {{ lone_works }}
UNION ALL BY NAME
FROM {{ live_works }} JOIN {{ versions }} USING (work_number)
WHERE output_number IS NOT NULL {% if years is not none %}AND output_year IN {{ years }}{% endif %}
