-- Each set's counts and figures: over all its years, where `year` is 0, and in each.
SELECT group_number, "group", nullif(year, 0) AS publication_year,
    count(*) FILTER (outcome <> 'repeat') AS works_count,
    {% for outcome in outcomes %}
    how_many(outcome = {{ outcome }}) AS {{ (outcome ~ '_count') | name }},
    {% endfor %}
    flag(scored_count >= {{ min_publications }}) AS is_comparable,
    stable_sum(fractional_weight) AS fractional_count,
    {% for prefix in ('', 'fractional_') %}
    {% for figure in ('mncs', 'pp_top_10pct') %}
    {% for side in ('', '_lower', '_upper') %}
    any_value({{ (prefix ~ figure ~ '_' ~ span.name ~ side) | name }}) AS {{ (prefix ~ figure ~ side) | name }},
    {% endfor %}
    {% endfor %}
    {% endfor %}
    unit_mean(percentile, if(outcome = 'scored', 1, NULL)) AS mean_percentile,
    sum(citations)::BIGINT AS citations
FROM {{ lines }} LEFT JOIN {{ scores }} USING (group_number, year)
GROUP BY group_number, "group", year
ORDER BY group_number, year
