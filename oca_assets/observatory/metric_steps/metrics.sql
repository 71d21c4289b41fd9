-- One query for every kind of entity, from its sums of counts.sql and scores.sql. Counts are of whole
-- outputs. The scores of "Field-normalised scores" come twice: weighted by the entity's part of each
-- output, and with each output in full.
SELECT
    sums.* REPLACE (
        -- Null, and not 0, from a source that has none of the outputs.
        if(crossref_outputs_count > 0, citations_crossref, NULL) AS citations_crossref,
        if(known_to_opencitations > 0, citations_opencitations, NULL) AS citations_opencitations,
        if(known_to_events > 0, mentions_count, NULL) AS mentions_count,
        {% if funding %}
        coalesce(funded_at_home, domestic_funded_count) AS domestic_funded_count,
        coalesce(funded_abroad, international_funded_count) AS international_funded_count,
        {% endif %}
    ),
    {% if not funding %}
    NULL AS funded_count, NULL AS domestic_funded_count, NULL AS international_funded_count,
    NULL AS government_funded_count, NULL AS private_funded_count,
    {% endif %}
    rounded(nullif(weighted_outputs, 0), 9) AS fractional_count,
    outputs_count - closed_count AS open_count,
    {% for name in ['open', 'diamond', 'green', 'international'] + classes + routes %}
    100 * {{ (name ~ '_count') | name }} / outputs_count AS {{ (name ~ '_pct') | name }},
    {% endfor %}
    outputs_count - cited_count AS uncited_count,
    scored_all_time AS scored_count,
    rounded(nullif(weighted_scored_all_time, 0), 9) AS fractional_scored_count,
    {% for counting, sum in (('fractional_', 'weighted_'), ('', '')) %}
    {% for span in periods.spans %}
    {% set size = (sum ~ 'scored_' ~ span.name) | name %}
    rounded(unit_mean({{ (sum ~ 'score_' ~ span.name) | name }}, {{ size }}), 9)
        AS {{ (counting ~ 'mncs_' ~ span.name) | name }},
    {% for q in percents %}
    {% set top = 'top_' ~ q ~ 'pct_' ~ span.name %}
    rounded(100 * unit_mean({{ (sum ~ top ~ '_weight') | name }}, {{ size }}), 7)
        AS {{ (counting ~ 'pp_' ~ top) | name }},
    {% endfor %}
    {% endfor %}
    {% endfor %}
    flag(weighted_count >= {{ min_publications }}) AS fractional_is_comparable,
    flag(scored_count >= {{ min_publications }}) AS is_comparable,
    {{ reference_set }} AS reference_set,
    {% include "indicators/completeness.sql" %}
FROM {{ sums }} AS sums
{% if funding %}LEFT JOIN {{ funding.by_home }} USING (entity_number, publication_year){% endif %}
