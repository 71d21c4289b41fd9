-- The reference set: for each cohort and span, how many rows have each number of citations.
WITH distribution AS (
    {% for span in periods.spans %}
    SELECT publication_year, category_openalex_id, '{{ span.name }}' AS span,
        {{ span.column }} AS citations, count(*) AS publications_count
    FROM {{ rows }}
    WHERE citations IS NOT NULL
    GROUP BY ALL
    {% if not loop.last %} UNION ALL {% endif %}
    {% endfor %}
),
journal_sizes AS (
    SELECT publication_year, category_openalex_id,
        sum(size) / count(*) AS category_publications_mean,
        median(size::DOUBLE) AS category_publications_median
    FROM (
        SELECT publication_year, category_openalex_id, journal_id, count(*) AS size
        FROM {{ rows }} GROUP BY ALL
    )
    GROUP BY ALL
)
SELECT {{ level }} AS category_level, *
FROM distribution
JOIN journal_sizes USING (publication_year, category_openalex_id)
JOIN ({% include "indicators/category_names.sql" %}) USING (publication_year, category_openalex_id)
