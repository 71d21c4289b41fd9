-- "Outputs and access": each candidate with its `output_id` and its `place` in that output. An
-- article's works are one output. So are other works of one year that have the same DOI and title,
-- under the lowest id.
WITH copies AS (
    SELECT work_number, min(work_number) OVER (PARTITION BY doi, publication_year, title_key) AS lowest
    FROM {{ candidates }} JOIN {{ titles }} USING (work_number)
    WHERE title_key <> ''  -- an empty title equals nothing
)
SELECT * EXCLUDE (lowest) REPLACE (
    coalesce(output_id, openalex_url('W', coalesce(lowest, work_number))) AS output_id,
    coalesce(place, work_number) AS place
)
FROM {{ candidates }} LEFT JOIN copies USING (work_number)
