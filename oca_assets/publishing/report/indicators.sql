-- A journal's citation indicators in one citing year.
SELECT position, citing_year AS year, citing_year_is_complete AS is_complete,
    json_array(
        citing_year_is_complete, citable_outputs_2y,
        {% for name in shown %}shown({{ name | name }}), {% endfor %}
    ) AS figures
FROM {{ indicators }} JOIN {{ directory }} USING (journal_id)
WHERE has_page AND left_out IS NULL AND citing_year BETWEEN {{ first }} AND {{ last }}
