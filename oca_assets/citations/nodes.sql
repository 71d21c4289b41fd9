-- One row for each output whose lead is among these works.
SELECT
    works.output_number,
    publication_year,
    journal_number,
    is_citable,
    is_dataset,
    try_cast(
        split_part(if(versions.work_number IS NULL, field_id, output_field_id), '/', -1) AS INTEGER
    ) AS field_number,
    other_work_numbers,
    author_numbers,
    coalesce(output_citations, citations_total) AS citations_total,
    works.output_number % {{ buckets }} AS bucket
FROM {{ works }} AS works LEFT JOIN {{ versions }} AS versions USING (work_number)
WHERE works.work_number = works.output_number
