-- The little of each output that entity_metrics.sql adds up. What is counted is true or null, which
-- is the cheapest to count. Most top weights are 0, and as nulls they are skipped.
SELECT
    output_number,
    {% for name in classes %}
    nullif(access_class = {{ name }}, false) AS {{ ('is_' ~ name) | name }},
    {% endfor %}
    {% for name in routes %}
    nullif(access_route = {{ name }}, false) AS {{ ('is_' ~ name) | name }},
    {% endfor %}
    nullif(is_diamond = 1, false) AS is_diamond,
    nullif(is_green = 1, false) AS is_green,
    is_international,
    nullif(citations_openalex > 0, false) AS is_cited,
    nullif(citations_opencitations > 0, false) AS is_in_opencitations,
    nullif(mentions_count > 0, false) AS is_mentioned,
    {% if funding %}funded.* EXCLUDE (output_number),{% endif %}

    citations_openalex, citations_crossref, citations_opencitations, mentions_count,
    {% for span in periods.spans %}
    score_{{ span.name }},
    if(score_{{ span.name }} IS NULL, NULL, 1::DOUBLE) AS is_scored_{{ span.name }},
    {% for q in percents %}
    {% set top = ('top_' ~ q ~ 'pct_' ~ span.name ~ '_weight') | name %}
    nullif({{ top }}, 0) AS {{ top }},
    {% endfor %}
    {% endfor %}
FROM {{ outputs }}
LEFT JOIN (
    SELECT output_number, true AS is_international
    FROM {{ bridge }} WHERE entity_type = 'country' GROUP BY output_number HAVING count(*) > 1
) USING (output_number)
{% if funding %}LEFT JOIN {{ funding.outputs }} AS funded USING (output_number){% endif %}
