-- Each work of a SciELO article, and the output that it is a version of. An article that enters no
-- cohort, such as an editorial in two languages, is still one output.
SELECT article_id, combined.work_id AS output_id, combined.publication_year AS output_year,
    openalex_number('W', unnest(works).work_id) AS work_number,
    generate_subscripts(works, 1) AS place
FROM {{ links }}
