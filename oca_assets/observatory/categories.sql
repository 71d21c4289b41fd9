-- A number, from 0, for each year and value of the outputs' column `by`.
SELECT (row_number() OVER () - 1)::INTEGER AS category, publication_year, {{ by | name }},
    {% if name %}min({{ name | name }}) AS {{ name | name }}{% endif %}

FROM {{ outputs }}
WHERE {{ by | name }} IS NOT NULL
GROUP BY publication_year, {{ by | name }}
