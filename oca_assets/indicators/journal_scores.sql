-- A journal's MNCS and PP(top x), from the sums of its rows' scores and top weights.
SELECT
    * EXCLUDE (sums, lower, upper),
    {{ level }} AS category_level,
    {{ reference_set }} AS reference_set,
    flag(journal_publications_count >= {{ min_publications }}) AS is_comparable,
    {% for name in measures %}
    unit_mean(sums.{{ name | name }}, journal_publications_count) AS {{ name | name }},
    {% endfor %}
    -- Rounding must not leave the estimate outside an interval that has no width.
    {% for name in bounded %}
    least(lower.{{ name | name }}, {{ name | name }}) AS {{ (name ~ '_lower') | name }},
    greatest(upper.{{ name | name }}, {{ name | name }}) AS {{ (name ~ '_upper') | name }},
    {% endfor %}
    {% include "indicators/completeness.sql" %}
FROM {{ figures }} JOIN {{ journals }} USING (journal_id, publication_year)
