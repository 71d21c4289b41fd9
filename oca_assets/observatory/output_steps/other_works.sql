-- The works of these years that are outputs and belong to no SciELO article.
FROM {{ live_works }} AS works ANTI JOIN {{ linked }} USING (work_number)
WHERE publication_year IN {{ years }} AND is_output(works)
