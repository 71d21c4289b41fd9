-- "The citation graph": each version of an output, with what links need to know of that output.
SELECT
    work_number,
    output_number,
    output_year AS publication_year,
    output_journal.number AS journal_number,
    journal_number IS NOT NULL AND {{ is_countable }} AS is_citable,
    coalesce(output_type = 'dataset', false) AS is_dataset,
    field_id,
    citations_total,
    referenced_works,
    {% if with_authors %} coalesce(output_authors, author_numbers(details.authorships))
    {% else %} NULL::BIGINT[] {% endif %} AS author_numbers
-- It is the output that counts or not. That is never paratext or in the expansion pack.
FROM (
    SELECT works.* REPLACE (
        output_type AS type, false AS is_paratext, false AS is_xpac,
        coalesce(output_is_retracted, is_retracted) AS is_retracted
    ), output_authors
    FROM {{ output_works }} AS works
    LEFT JOIN (SELECT work_number, output_is_retracted, output_authors FROM {{ versions }}) USING (work_number)
)
