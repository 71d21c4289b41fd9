-- "The citation graph": each version of an output, with what links need to know of that output.
SELECT
    work_number,
    output_number,
    output_year AS publication_year,
    output_journal.number AS journal_number,
    coalesce(output_type IN ('article', 'review') AND journal_number IS NOT NULL, false) AS is_citable,
    coalesce(output_type = 'dataset', false) AS is_dataset,
    field_id,
    citations_total,
    referenced_works
FROM {{ output_works }}
