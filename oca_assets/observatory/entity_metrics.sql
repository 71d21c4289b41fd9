-- One query for every kind of entity. Counts are of whole outputs. The scores of "Field-normalised
-- scores" come twice: weighted by the entity's part of each output, and with each output in full.
WITH sums AS (
    SELECT
        entity_type, entity_id, publication_year,
        min(entity_name) AS entity_name, min(orcid) AS orcid, min(ror) AS ror,
        min(reference_set) AS reference_set,
        count(*) AS outputs_count,
        round(stable_sum(fractional_weight), 9) AS fractional_count,
        {% for name in classes %}
        count(*) FILTER (access_class = {{ name }}) AS {{ (name ~ '_count') | name }},
        {% endfor %}
        {% for name in routes %}
        count(*) FILTER (access_route = {{ name }}) AS {{ (name ~ '_count') | name }},
        {% endfor %}
        count(*) FILTER (is_diamond = 1) AS diamond_count,
        count(*) FILTER (is_green = 1) AS green_count,
        {% for name in ('citations_openalex', 'citations_crossref', 'citations_opencitations', 'mentions_count') %}
        sum({{ name | name }}) AS {{ name | name }},
        {% endfor %}
        -- Another source may know only a few of the outputs.
        count(citations_crossref) AS crossref_outputs_count,
        count(*) FILTER (citations_opencitations > 0) AS opencitations_outputs_count,
        count(*) FILTER (outputs.mentions_count > 0) AS mentioned_outputs_count,
        count(*) FILTER (citations_openalex > 0) AS cited_count,
        count(score_all_time) AS scored_count,
        count(fractional_weight * score_all_time) AS weighted_count,
        {% for span in periods.spans %}
        -- An output has all of a span's scores or none, so one weight serves them all.
        stable_sum(if(score_{{ span.name }} IS NULL, NULL, fractional_weight)) AS weight_{{ span.name }},
        round(unit_mean(stable_sum(score_{{ span.name }} * fractional_weight), weight_{{ span.name }}), 9)
            AS fractional_mncs_{{ span.name }},
        round(mean_over_rows(score_{{ span.name }}), 9) AS mncs_{{ span.name }},
        {% for q in percents %}
        round(100 * unit_mean(
            stable_sum(top_{{ q }}pct_{{ span.name }}_weight * fractional_weight), weight_{{ span.name }}
        ), 7) AS fractional_pp_top_{{ q }}pct_{{ span.name }},
        round(100 * mean_over_rows(top_{{ q }}pct_{{ span.name }}_weight), 7)
            AS pp_top_{{ q }}pct_{{ span.name }},
        {% endfor %}
        {% endfor %}
    FROM {{ bridge }} JOIN {{ outputs }} AS outputs USING (output_id, publication_year)
    GROUP BY entity_type, entity_id, publication_year
)
SELECT
    *,
    outputs_count - closed_count AS open_count,
    {% for name in ['open', 'diamond', 'green'] + classes + routes %}
    100 * {{ (name ~ '_count') | name }} / outputs_count AS {{ (name ~ '_pct') | name }},
    {% endfor %}
    outputs_count - cited_count AS uncited_count,
    round(weight_all_time, 9) AS fractional_scored_count,
    flag(weighted_count >= {{ min_publications }}) AS fractional_is_comparable,
    flag(scored_count >= {{ min_publications }}) AS is_comparable,
    {% include "indicators/completeness.sql" %}
FROM sums
