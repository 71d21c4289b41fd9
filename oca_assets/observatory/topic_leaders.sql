-- The leaders with their names. Against a baselines file the rivals are missing.
{% set has_rivals = reference_set != 'baselines' %}
SELECT {{ reference_set }}::VARCHAR AS reference_set,
    * REPLACE (
        if({{ has_rivals }}, rank_by_top_weight, NULL) AS rank_by_top_weight,
        if({{ has_rivals }}, rank_by_citations, NULL) AS rank_by_citations
    ),
    if({{ has_rivals }}, rivals_count, NULL) AS entities_count,
    {% for q in percents %}
    100 * rank_by_top_weight <= {{ q }} * entities_count AS {{ ('is_top_%dpct' % q) | name }},
    {% endfor %}
FROM (SELECT * EXCLUDE (outputs_count) FROM {{ keys }})
JOIN (FROM {{ ranked }} JOIN {{ topics }} USING (category)) USING (entity_number, publication_year)
