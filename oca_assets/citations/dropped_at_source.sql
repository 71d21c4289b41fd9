-- The references in these works' lists, and those that are dropped whatever they point to.
SELECT
    sum(len(referenced_works)) AS read,
    sum(len(referenced_works)) FILTER (citing.work_number IS NULL) AS from_no_output,
    sum(listed_count) FILTER (is_dataset) AS from_dataset,
    sum(listed_count - ids_count) FILTER (NOT is_dataset) AS not_a_work_id,
    sum(ids_count - len(cited_works)) FILTER (NOT is_dataset) AS listed_twice
FROM {{ live_works }} LEFT JOIN {{ citing }} AS citing USING (work_number)
