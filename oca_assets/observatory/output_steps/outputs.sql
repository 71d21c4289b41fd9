-- "Outputs" and "Access": one row for each output. The wide rows only stream past the narrow ones.
SELECT
    described.* REPLACE (
        doi_url(doi) AS doi,
        coalesce(output_type, 'unknown') AS output_type,
        flag(is_retracted) AS is_retracted,
        flag(is_green) AS is_green
    ),
    openalex_url('W', output_number) AS output_id,
    output_year AS publication_year,
    unnest(category),
    openalex_url('S', output_journal.number) AS journal_id,
    output_journal.title AS journal_title,
    CASE
        WHEN access_class = 'closed' THEN 'closed'
        WHEN access_class = 'green_only' THEN 'other_platform_only'
        WHEN is_green THEN 'both'
        ELSE 'publisher_only'
    END AS access_route,
    CASE
        WHEN access_class NOT IN ('oa_journal', 'hybrid') THEN NULL
        WHEN is_free OR is_listed_as_free THEN 'none'
        WHEN fee IS NOT NULL THEN 'charged'
        WHEN access_class = 'oa_journal' AND has_diamond_work THEN 'none'
        ELSE 'unknown'
    END AS fee_status,
    CASE fee_status WHEN 'none' THEN 0 WHEN 'charged' THEN fee END AS apc_usd,
    flag(access_class = 'oa_journal' AND fee_status = 'none') AS is_diamond,
    CASE WHEN is_in_unpaywall THEN 'unpaywall' WHEN is_access_known THEN 'openalex' END AS access_source,
    {% include "indicators/score_columns.sql" %}
    if(details.authorships IS NULL, NULL, count_authors(details)) AS authors_count,
    flag(is_list_cut(details) OR details.is_authors_truncated) AS is_authors_truncated,
    {{ periods.release_date }}::DATE AS release_date,
    {{ reference_set }} AS reference_set
FROM {{ described }} AS described
LEFT JOIN {{ free_journals }} ON free_journal = output_journal.number AND free_year = output_year
LEFT JOIN {{ scored_rows }} USING (output_number)
LEFT JOIN (SELECT cohort, COLUMNS('^(expected|top)_') FROM {{ cohorts }}) USING (cohort)
