-- The cohort and the citations that each output is scored by. `merged_data` keeps two copies of a work
-- apart, so their output is scored with the citations of both, in the cohort of the first that has one.
WITH rows AS NOT MATERIALIZED (
    SELECT openalex_number('W', work_id) AS work_number, cohort,
        {% for span in periods.spans %}{{ span.column }}, {% endfor %}
    FROM {{ rows }} JOIN {{ cohorts }} USING (publication_year, category_openalex_id)
),
copies AS MATERIALIZED (
    SELECT work_number, output_number, place,
        sum(citations_total) OVER same_output AS citations_total,
        {% for w in periods.windows %}
        sum(citations_in_window(citations_by_year, output_year, {{ w }})) OVER same_output
            AS citations_window_{{ w }}y,
        {% endfor %}
    FROM {{ versions }}
    WHERE article_id IS NULL
    WINDOW same_output AS (PARTITION BY output_number)
)
SELECT * RENAME (work_number AS output_number) FROM rows ANTI JOIN copies USING (work_number)
UNION ALL
SELECT output_number, cohort, {% for span in periods.spans %}copies.{{ span.column }}::BIGINT, {% endfor %}

FROM rows JOIN copies USING (work_number)
QUALIFY row_number() OVER (PARTITION BY output_number ORDER BY place) = 1
