-- The means in `found` that are not as expected. Whole cohorts have a mean score of 1 and a mean
-- top-x weight of x. A part of them has the means of its `row_scores`.
WITH compared AS (
{% if row_scores is none %}
    SELECT *, [
        {% for _, mean, years in measures %}
        if(publication_year BETWEEN {{ years.start }} AND {{ years.stop - 1 }}, {{ mean }}::DOUBLE, NULL),
        {% endfor %}
    ] AS expected_means
    FROM {{ found }}
{% else %}
    FROM {{ found }} FULL JOIN (
        SELECT {% for key in keys %}{{ key | name }}, {% endfor %} [
            {% for name, _, _ in measures %}
            if(count({{ name | name }}) = count(*), avg({{ name | name }}), NULL),
            {% endfor %}
        ] AS expected_means
        FROM {{ row_scores }} GROUP BY ALL
    ) USING ({% for key in keys %}{{ key | name }}{% if not loop.last %}, {% endif %}{% endfor %})
{% endif %}
)
FROM (
    SELECT * EXCLUDE (means, expected_means), unnest({{ measures | map('first') | list }}) AS measure,
        unnest(means) AS found, unnest(expected_means) AS expected
    FROM compared
)
WHERE NOT coalesce(
    abs(found - expected) < {{ tolerance }} * greatest(expected, 1), found IS NULL AND expected IS NULL
)
