-- Each row's normalised score and top weights ("Field-normalised scores" in docs/method.md).
SELECT
    work_id,
    journal_id,
    publication_year,
    category_openalex_id,
    {% include "indicators/score_columns.sql" %}
FROM {{ rows }} LEFT JOIN {{ figures }} USING (publication_year, category_openalex_id)
