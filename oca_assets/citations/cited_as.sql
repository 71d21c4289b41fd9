-- The works that are cited as an output which other ids stand for too: the versions of an output,
-- and each merged-away work with its survivor.
WITH versions AS (
    SELECT work_number, output_number FROM {{ versions }} WHERE other_work_numbers IS NOT NULL
)
FROM versions
UNION
SELECT unnest([merged_away.work_number, survivor]), coalesce(output_number, survivor)
FROM {{ survivors }} AS merged_away LEFT JOIN versions ON versions.work_number = survivor
