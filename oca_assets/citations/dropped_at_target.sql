-- The references that are dropped for what they point to.
SELECT
    count(*) FILTER (output_number IS NULL) AS to_no_output,
    count(*) FILTER (citing_number = output_number) AS to_itself
FROM {{ references }} LEFT JOIN {{ nodes }} ON output_number = cited_number
