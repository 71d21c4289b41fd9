-- Each year and value of the outputs' column `by`.
SELECT publication_year, {{ by | name }},
    {% if name %}min({{ name | name }}) AS {{ name | name }}{% endif %}

FROM {{ outputs }}
WHERE {{ by | name }} IS NOT NULL
GROUP BY publication_year, {{ by | name }}
