-- A survivor can be merged away in its turn, so each chain is followed to its end. The lists are
-- long, and only the chains of `works` are taken from them. A circle of merges has no survivor.
WITH RECURSIVE merges AS MATERIALIZED (
    SELECT work_number, min(survivor) AS survivor FROM {{ merges }}
    WHERE survivor IS NOT NULL AND work_number IS NOT NULL GROUP BY work_number
),
reached (work_number, survivor) AS (
    SELECT DISTINCT work_number, survivor FROM {{ works }} JOIN merges USING (work_number)
    UNION
    SELECT reached.work_number, merges.survivor
    FROM merges JOIN reached ON merges.work_number = reached.survivor
)
FROM reached ANTI JOIN merges ON merges.work_number = reached.survivor
