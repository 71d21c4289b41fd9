-- Each work of a SciELO article, and the output that it is a version of. An article that enters no
-- cohort, such as an editorial in two languages, is still one output.
SELECT
    openalex_number('W', unnest(works).work_id) AS work_number,
    openalex_number('W', combined.work_id) AS output_number,
    combined.publication_year AS output_year,
    combined.type AS output_type,
    combined.journal AS output_journal,
    article_id,
    generate_subscripts(works, 1) AS place
FROM {{ links }}
