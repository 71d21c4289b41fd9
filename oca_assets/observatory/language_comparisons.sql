-- The journals' differences, with their intervals in `scores`, as rows of `language_comparisons`.
SELECT *,
    {% for span in spans %}
    mncs_with_{{ span.name }} - mncs_{{ span.name }} AS mncs_without_{{ span.name }},
    mncs_{{ span.name }} AS mncs_difference_{{ span.name }},
    mncs_{{ span.name }}_lower AS mncs_difference_{{ span.name }}_lower,
    mncs_{{ span.name }}_upper AS mncs_difference_{{ span.name }}_upper,
    {% endfor %}
    flag(journals_count >= {{ min_publications }}) AS is_comparable
FROM (
    SELECT {{ unit }}, count(*) AS journals_count,
        sum(with_count)::BIGINT AS with_count, sum(without_count)::BIGINT AS without_count,
        {% for span in spans %}
        unit_mean(with_score_{{ span.name }}, weight) AS mncs_with_{{ span.name }},
        {% endfor %}
    FROM {{ journals }} GROUP BY {{ unit }}
)
JOIN {{ scores }} USING ({{ unit }})
