-- Every line with its one outcome. `lines` has what is known of each line's work.
WITH judged AS (
    SELECT lines.* EXCLUDE (reason, title), coalesce(lines.title, titles.title) AS title,
        members.* EXCLUDE (work_id),
        min(position) OVER (PARTITION BY group_number, coalesce(work_id, first_key, position::VARCHAR))
            AS first_position,
        CASE
            WHEN work_id IS NULL AND first_key IS NULL THEN 'not_an_id'
            WHEN position > first_position THEN 'repeat'
            WHEN work_id IS NULL OR lines.reason IN ('no_doi', 'not_in_openalex', 'doi_taken') THEN 'not_found'
            WHEN lines.publication_year NOT IN {{ years }} THEN 'outside_years'
            WHEN score IS NULL THEN 'not_counted'
            ELSE 'scored'
        END AS outcome,
        CASE outcome
            WHEN 'not_found' THEN lines.reason
            WHEN 'not_counted' THEN CASE
                WHEN lines.reason IS NOT NULL THEN lines.reason
                WHEN lines.publication_year IS NULL THEN 'no_year'
                WHEN category_openalex_id IS NULL THEN 'no_category'
                WHEN list_contains({{ unscored_years }}::INTEGER[], lines.publication_year) THEN 'no_citing_year'
                ELSE 'no_baseline'
            END
        END AS reason
    FROM {{ lines }} AS lines
    LEFT JOIN {{ members }} AS members USING (work_id)
    LEFT JOIN {{ titles }} AS titles USING (work_id)
)
SELECT position, group_number, input, "group", outcome, reason,
    if(starts_with(work_id, 'scielo:'), NULL, work_id) AS work_id,
    title, publication_year,
    -- Only a scored line has figures, so that a mean over the column is the set's.
    {% for name in ('citations', 'score', 'percentile', 'top_10pct_weight', 'fractional_weight', 'cohort_mean', 'cohort_size') %}
    if(outcome = 'scored', {{ name | name }}, NULL) AS {{ name | name }},
    {% endfor %}
    category, doi, journal_id, journal_title, topic, topic_id, file, line
FROM judged
