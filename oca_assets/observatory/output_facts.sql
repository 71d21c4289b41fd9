-- What the entities' figures need to know of each output.
SELECT
    output_number,
    {% for name in tables.ACCESS_CLASSES %}
    access_class = {{ name }} AS {{ ('is_' ~ name) | name }},
    {% endfor %}
    {% for name in tables.ACCESS_ROUTES %}
    access_route = {{ name }} AS {{ ('is_' ~ name) | name }},
    {% endfor %}
    NOT is_closed AS is_open, is_diamond = 1 AS is_diamond, is_green = 1 AS is_green,
    is_oa_journal AND fee_status = 'unknown' AS is_diamond_unknown, fee_status = 'unknown' AS is_fee_unknown,
    apc_usd, countries_count,
    citations_openalex, citations_crossref, citations_opencitations, mentions_count,
    {% for span in periods.spans %}
    score_{{ span.name }},
    {% for q in tables.LEADING_PERCENTS %}top_{{ q }}pct_{{ span.name }}_weight, {% endfor %}

    {% endfor %}
    {% if funding %}
    funder_countries IS NOT NULL AS is_funded, COLUMNS('^has_.*_funder$')::BOOLEAN
    {% endif %}
FROM {{ of.outputs }}
LEFT JOIN (
    SELECT output_number, count(*)::INTEGER AS countries_count
    FROM {{ of.output_entities }} WHERE entity_type = 'country' GROUP BY output_number
) USING (output_number)
{% if funding %}LEFT JOIN {{ funding.outputs }} USING (output_number){% endif %}
