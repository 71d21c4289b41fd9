-- "Field-normalised scores" in docs/method.md: a unit's MNCS and PP(top x), and their intervals.
WITH means AS (
    SELECT {{ unit }},
        {% for prefix, weight in countings.items() %}
        {% for span in spans %}
        unit_mean(score_{{ span.name }}, {{ weight }}) AS {{ (prefix ~ 'mncs_' ~ span.name) | name }},
        {% for q in percents %}
        100 * unit_mean(top_{{ q }}pct_{{ span.name }}_weight, {{ weight }})
            AS {{ (prefix ~ 'pp_top_%dpct_' % q ~ span.name) | name }},
        {% endfor %}
        {% endfor %}
        {% endfor %}
        {{ also }}
    FROM {{ rows }} AS rows
    GROUP BY {{ unit }}
)
SELECT means.*,
    {% for prefix in countings %}
    {% for figure in bounded %}
    {% set estimate = prefix ~ figure %}
    {% set lower, upper = (estimate ~ '_lower') | name, (estimate ~ '_upper') | name %}
    lower_end({{ estimate | name }}, ends.{{ lower }}, ends.{{ upper }}) AS {{ lower }},
    upper_end({{ estimate | name }}, ends.{{ lower }}, ends.{{ upper }}) AS {{ upper }},
    {% endfor %}
    {% endfor %}
FROM means LEFT JOIN {{ ends }} AS ends USING ({{ unit }})
