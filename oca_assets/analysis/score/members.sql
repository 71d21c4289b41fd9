-- "Scoring a set" in docs/score.md: each work's score, top weight and percentile in its own cohort.
WITH distribution AS (
    SELECT publication_year, category_openalex_id, citations, publications_count AS rows_at,
        sum(rows_at) OVER (PARTITION BY publication_year, category_openalex_id ORDER BY citations) AS rows_up_to
    FROM {{ baselines }} SEMI JOIN {{ rows }} USING (publication_year, category_openalex_id)
    WHERE span = '{{ span.name }}'
),
scored AS (
    SELECT rows.*, category_id, category_publications_count, expected_{{ span.name }},
        {% include "indicators/score_columns.sql" %}
    FROM {{ rows }} AS rows LEFT JOIN {{ figures }} USING (publication_year, category_openalex_id)
)
SELECT work_id, scored.category_openalex_id,
    coalesce(category_name, category_id) AS category,
    {{ span.column }} AS citations,
    category_publications_count AS cohort_size,
    expected_{{ span.name }} AS cohort_mean,
    score_{{ span.name }} AS score,
    top_10pct_{{ span.name }}_weight AS top_10pct_weight,
    if(score IS NULL, NULL, 100 * (
        coalesce(rows_up_to, 0) - if(distribution.citations = {{ span.column }}, rows_at / 2, 0)
    ) / cohort_size) AS percentile,
    journal_id, journal_title, doi, topic, topic_id
FROM scored ASOF LEFT JOIN distribution
    ON scored.publication_year = distribution.publication_year
    AND scored.category_openalex_id = distribution.category_openalex_id
    AND {{ span.column }} >= distribution.citations
