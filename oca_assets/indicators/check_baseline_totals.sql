-- The spans whose distribution is not one of counts, or does not hold the cohort's n rows.
WITH spans AS (
    SELECT publication_year, category_openalex_id, span, sum(publications_count) AS counted,
        bool_and(coalesce(publications_count > 0 AND citations >= 0, false)) AS are_counts
    FROM {{ baselines }} GROUP BY ALL
),
sizes AS (
    {% if is_from_file %}
    SELECT publication_year, category_openalex_id, counted AS n FROM spans WHERE span = 'all_time'
    {% else %}
    SELECT publication_year, category_openalex_id, count(*) AS n FROM {{ rows }} GROUP BY ALL
    {% endif %}
)
SELECT category_openalex_id AS cohort, span, counted, n AS cohort_rows
FROM spans FULL JOIN sizes USING (publication_year, category_openalex_id)
WHERE counted IS DISTINCT FROM n OR NOT are_counts
