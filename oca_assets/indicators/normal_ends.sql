-- The interval that resampling tends to as a unit grows: 1.96 standard errors of its weighted mean,
-- to each side. The error is the root of Σ w²·(x − mean)², over Σ w.
WITH sums AS (
    SELECT {{ unit }},
        {% for prefix in prefixes %}{% for figure in figures %}
        {% set w, x = (prefix ~ 'weight') | name, figure | name %}
        unit_mean({{ x }}, {{ w }}) AS {{ ('mean_' ~ prefix ~ figure) | name }},
        1.959964 * sqrt(greatest(0,
            stable_sum(({{ w }} * {{ x }}) ** 2) - 2 * {{ ('mean_' ~ prefix ~ figure) | name }} * stable_sum({{ w }} ** 2 * {{ x }})
            + {{ ('mean_' ~ prefix ~ figure) | name }} ** 2 * stable_sum({{ w }} ** 2)
        )) / stable_sum({{ w }}) AS {{ (prefix ~ figure ~ '_reach') | name }},
        {% endfor %}{% endfor %}
    FROM {{ rows }} GROUP BY {{ unit }}
)
SELECT {{ unit }},
    {% for prefix in prefixes %}{% for figure in figures %}
    {% set mean, reach = ('mean_' ~ prefix ~ figure) | name, (prefix ~ figure ~ '_reach') | name %}
    round({{ mean }} - {{ reach }}, {{ decimals }}) AS {{ (prefix ~ figure ~ '_lower') | name }},
    round({{ mean }} + {{ reach }}, {{ decimals }}) AS {{ (prefix ~ figure ~ '_upper') | name }},
    {% endfor %}{% endfor %}
FROM sums
