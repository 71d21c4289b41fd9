-- A journal's indicators in a cohort, from its sums and the cohort's baseline.
SELECT
    *,
    {{ level }} AS category_level,
    citations_total AS journal_citations_total,
    -- In decimals, so that the ceilings are exact.
    greatest(
        {{ min_publications }},
        ceil({{ min_share }}::DECIMAL(10, 9) * category_publications_count),
        ceil({{ min_median_ratio }}::DECIMAL(13, 9) * category_publications_median::DECIMAL(19, 1))
    ) AS cohort_impact_min_pubs_required,
    flag(journal_publications_count >= cohort_impact_min_pubs_required) AS cohort_impact_is_comparable,
    {% for span in periods.spans %}
    {{ span.column }} / journal_publications_count AS journal_citations_mean{{ span.suffix }},
    if(category_citations_mean{{ span.suffix }} = 0, 0,
       journal_citations_mean{{ span.suffix }} / category_citations_mean{{ span.suffix }})
        AS journal_impact_cohort{{ span.suffix }},
    {% for q in periods.percents %}
    {% set top = 'top_%dpct_%s' % (q, span.name) %}
    100 * {{ (top ~ '_publications_count') | name }} / journal_publications_count
        AS {{ (top ~ '_publications_share_pct') | name }},
    100 * top_weight_sum(
        {{ (top ~ '_above') | name }}, {{ (top ~ '_tied') | name }}, {{ (top ~ '_tie_weight') | name }}
    ) / journal_publications_count AS {{ (top ~ '_fractional_share_pct') | name }},
    {% endfor %}
    {% endfor %}
    {% include "indicators/completeness.sql" %}
FROM {{ sums }}
JOIN {{ baselines }} USING (publication_year, category_openalex_id)
JOIN {{ journals }} USING (publication_year, journal_id)
