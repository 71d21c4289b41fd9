-- One query for every kind of entity. Counts are of whole outputs. The scores of "Field-normalised
-- scores" come twice: weighted by the entity's part of each output, and with each output in full.
WITH sums AS (
    SELECT
        entity_number, publication_year,
        rounded(stable_sum_of_small(fractional_weight), 9) AS fractional_count,
        {% for name in classes + routes + ['diamond', 'green', 'international', 'cited'] %}
        count({{ ('is_' ~ name) | name }}) AS {{ (name ~ '_count') | name }},
        {% endfor %}
        {% for name in ('citations_openalex', 'citations_crossref', 'citations_opencitations', 'mentions_count') %}
        sum({{ name | name }}) AS {{ name | name }},
        {% endfor %}
        -- Another source may know only a few of the outputs.
        count(citations_crossref) AS crossref_outputs_count,
        count(is_in_opencitations) AS opencitations_outputs_count,
        count(is_mentioned) AS mentioned_outputs_count,
        {% include "observatory/funder_steps/funded_counts.sql" %}
        count(score_all_time) AS scored_count,
        count(fractional_weight * score_all_time) AS weighted_count,
        {% for span in periods.spans %}
        {% set score = ('score_' ~ span.name) | name %}
        -- An output has all of a span's scores or none, so one count and one weight serve them all.
        count({{ score }}) AS size_{{ span.name }},
        stable_sum_of_small(fractional_weight * is_scored_{{ span.name }}) AS weight_{{ span.name }},
        rounded(unit_mean(stable_sum_of_small({{ score }} * fractional_weight), weight_{{ span.name }}), 9)
            AS fractional_mncs_{{ span.name }},
        rounded(unit_mean(stable_sum_of_small({{ score }}), size_{{ span.name }}), 9) AS mncs_{{ span.name }},
        {% for q in percents %}
        {% set top = ('top_' ~ q ~ 'pct_' ~ span.name ~ '_weight') | name %}
        rounded(100 * unit_mean(
            coalesce(stable_sum_of_small({{ top }} * fractional_weight), 0), weight_{{ span.name }}
        ), 7) AS fractional_pp_top_{{ q }}pct_{{ span.name }},
        rounded(100 * unit_mean(coalesce(stable_sum_of_small({{ top }}), 0), size_{{ span.name }}), 7)
            AS pp_top_{{ q }}pct_{{ span.name }},
        {% endfor %}
        {% endfor %}
    FROM {{ figures }} JOIN {{ bridge }} USING (output_number)
    {% if funding %}LEFT JOIN {{ funding.homes }} USING (entity_number){% endif %}

    GROUP BY entity_number, publication_year
)
SELECT
    *,
    outputs_count - closed_count AS open_count,
    {% for name in ['open', 'diamond', 'green', 'international'] + classes + routes %}
    100 * {{ (name ~ '_count') | name }} / outputs_count AS {{ (name ~ '_pct') | name }},
    {% endfor %}
    outputs_count - cited_count AS uncited_count,
    rounded(weight_all_time, 9) AS fractional_scored_count,
    flag(weighted_count >= {{ min_publications }}) AS fractional_is_comparable,
    flag(scored_count >= {{ min_publications }}) AS is_comparable,
    {{ reference_set }} AS reference_set,
    {% include "indicators/completeness.sql" %}
FROM sums
JOIN {{ keys }} USING (entity_number, publication_year)
LEFT JOIN {{ intervals }} USING (entity_number, publication_year)
