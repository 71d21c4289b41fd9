-- Each journal's profile of the whole period, and the change in each measure from the first year that
-- has it to the last.
FROM {{ pooled }}
JOIN (
    SELECT journal_key,
        {% for change, measure in changes.items() %}
        {% set value = measure | name %}
        if(
            count({{ value }}) > 1,
            round(arg_max({{ value }}, publication_year) - arg_min({{ value }}, publication_year), 9), NULL
        ) AS {{ change | name }},
        {% endfor %}
    FROM {{ by_year }} GROUP BY journal_key
) USING (journal_key)
ORDER BY journal_title, journal_key
