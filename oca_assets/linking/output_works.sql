-- "Outputs": each work with its output. A work that `versions` lacks is its own, if it is one at all.
SELECT works.*,
    version.place IS NULL AS is_alone,
    if(is_alone, work_number, version.output_number) AS output_number,
    if(is_alone, publication_year, version.output_year) AS output_year,
    if(is_alone, type, version.output_type) AS output_type,
    if(is_alone, works.journals[1], version.output_journal) AS output_journal,
    version.article_id,
    if(is_alone, work_number, version.place) AS place
FROM {{ live_works }} AS works
LEFT JOIN (SELECT work_number, COLUMNS('^output_'), article_id, place FROM {{ versions }}) AS version
    USING (work_number)
WHERE if(version.place IS NULL, is_output(works), version.output_number IS NOT NULL)
