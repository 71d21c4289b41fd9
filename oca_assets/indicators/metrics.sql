-- A journal's indicators in a cohort, from its sums and the cohort's figures ("Indicators" in
-- docs/method.md). All that rests on a cohort or span that the reference set lacks is null.
SELECT
    {% if reference.is_from_file %}
    * EXCLUDE (category_id),
    coalesce(cohort.category_id, named.category_id) AS category_id,
    {% else %}
    *,
    {% endif %}
    {{ reference.kind }} AS reference_set,
    {{ level }} AS category_level,
    citations_total AS journal_citations_total,
    -- In decimals, so that the ceilings are exact. A null median drops out.
    if(category_publications_count IS NULL, NULL, greatest(
        {{ min_publications }},
        ceil({{ min_share }}::DECIMAL(10, 9) * category_publications_count),
        ceil({{ min_median_ratio }}::DECIMAL(13, 9) * category_publications_median::DECIMAL(19, 1))
    )) AS cohort_impact_min_pubs_required,
    (journal_publications_count >= cohort_impact_min_pubs_required)::INTEGER AS cohort_impact_is_comparable,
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
LEFT JOIN {{ figures }} AS cohort USING (publication_year, category_openalex_id)
{% if reference.is_from_file %}
JOIN ({% include "indicators/category_names.sql" %}) AS named USING (publication_year, category_openalex_id)
{% endif %}
JOIN {{ journals }} USING (publication_year, journal_id)
