-- The cohorts' rows, one for each output. `merged_data` keeps two copies of a work apart, so their
-- output is scored with the citations of both, in the cohort of the first copy that has one.
WITH copies AS MATERIALIZED (
    SELECT openalex_url('W', work_number) AS work_id, output_id, place,
        sum(citations_total) OVER same_output AS citations_total,
        {% for w in periods.windows %}
        sum(citations_in_window(citations_by_year, publication_year, {{ w }})) OVER same_output
            AS citations_window_{{ w }}y,
        {% endfor %}
    FROM {{ versions }}
    WHERE article_id IS NULL
    WINDOW same_output AS (PARTITION BY output_id)
)
FROM {{ rows }} ANTI JOIN copies USING (work_id)
UNION ALL
SELECT rows.* REPLACE (
    {% for span in periods.spans %}copies.{{ span.column }}::BIGINT AS {{ span.column }}, {% endfor %}
    output_id AS work_id
)
FROM {{ rows }} AS rows JOIN copies ON copies.work_id = rows.work_id
QUALIFY row_number() OVER (PARTITION BY output_id ORDER BY place) = 1
