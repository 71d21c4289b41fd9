-- What each output adds to the counts of every entity that has it, named as the count is.
SELECT
    output_number,
    {% for name in classes %}
    access_class = {{ name }} AS {{ (name ~ '_count') | name }},
    {% endfor %}
    {% for name in routes %}
    access_route = {{ name }} AS {{ (name ~ '_count') | name }},
    {% endfor %}
    is_diamond AS diamond_count,
    is_green AS green_count,
    countries_count > 0 AS with_country_count,
    countries_count > 1 AS international_count,
    citations_openalex > 0 AS cited_count,
    citations_openalex, citations_crossref, citations_opencitations, mentions_count,
    -- Another source may know only a few of the outputs.
    citations_crossref IS NOT NULL AS crossref_outputs_count,
    citations_opencitations > 0 AS opencitations_outputs_count,
    mentions_count > 0 AS mentioned_outputs_count,
    citations_opencitations IS NOT NULL AS known_to_opencitations,
    mentions_count IS NOT NULL AS known_to_events,
    {% if funded is not none %}
    -- A funder is domestic if it is of the country of one of the output's authors.
    funder_countries IS NOT NULL AS funded_count,
    has_domestic_funder AS domestic_funded_count,
    has_foreign_funder AS international_funded_count,
    has_government_funder AS government_funded_count,
    has_private_funder AS private_funded_count,
    {% endif %}
FROM {{ outputs }}
LEFT JOIN (
    SELECT output_number, count(*) AS countries_count
    FROM {{ bridge }} WHERE entity_type = 'country' GROUP BY output_number
) USING (output_number)
{% if funded is not none %}LEFT JOIN {{ funded }} USING (output_number){% endif %}
