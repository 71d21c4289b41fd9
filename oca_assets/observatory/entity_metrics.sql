-- One query for every kind of entity. Counts and means are over whole outputs.
WITH sums AS (
    SELECT
        entity_type, entity_id, publication_year,
        min(entity_name) AS entity_name, min(orcid) AS orcid, min(ror) AS ror,
        count(*) AS outputs_count,
        round(stable_sum(fractional_weight), 9) AS fractional_count,
        {% for name in classes %}
        count(*) FILTER (access_class = {{ name }}) AS {{ (name ~ '_count') | name }},
        {% endfor %}
        {% for name in routes %}
        count(*) FILTER (access_route = {{ name }}) AS {{ (name ~ '_count') | name }},
        {% endfor %}
        count(*) FILTER (is_green = 1) AS green_count,
        {% for name in ('citations_openalex', 'citations_crossref', 'citations_opencitations', 'mentions_count') %}
        sum({{ name | name }}) AS {{ name | name }},
        {% endfor %}
        count(*) FILTER (citations_openalex > 0) AS cited_count,
        count(score_all_time) AS scored_count,
        {% for span in periods.spans %}
        round(mean_over_rows(score_{{ span.name }}), 9) AS mncs_{{ span.name }},
        {% for q in percents %}
        round(100 * mean_over_rows(top_{{ q }}pct_{{ span.name }}_weight), 7)
            AS pp_top_{{ q }}pct_{{ span.name }},
        {% endfor %}
        {% endfor %}
    FROM {{ bridge }} JOIN {{ outputs }} USING (output_id, publication_year)
    GROUP BY entity_type, entity_id, publication_year
)
SELECT
    *,
    outputs_count - closed_count AS open_count,
    {% for name in ['open', 'green'] + classes + routes %}
    100 * {{ (name ~ '_count') | name }} / outputs_count AS {{ (name ~ '_pct') | name }},
    {% endfor %}
    outputs_count - cited_count AS uncited_count,
    flag(scored_count >= {{ min_publications }}) AS is_comparable,
    {% include "indicators/completeness.sql" %}
FROM sums
