-- An institution that ROR has withdrawn counts as its successor. One row for each such `ror`.
WITH RECURSIVE steps AS (SELECT ror, unnest(successors) AS successor FROM {{ ror }}),
-- A successor can be withdrawn in its turn. UNION, unlike UNION ALL, ends at a cycle.
reached(ror, successor) AS (
    FROM steps
    UNION
    SELECT reached.ror, steps.successor FROM reached JOIN steps ON steps.ror = reached.successor
),
-- Those that lead to a record from which there is no way back.
passing AS (
    SELECT DISTINCT ror FROM reached
    ANTI JOIN (SELECT successor AS ror, ror AS successor FROM reached) USING (ror, successor)
),
-- Records that only lead to each other are one, under the lowest id.
cycles AS (
    SELECT ror AS member, min(successor) AS lowest FROM reached ANTI JOIN passing USING (ror) GROUP BY ror
),
ends AS (
    SELECT DISTINCT ror, coalesce(lowest, successor) AS successor
    FROM reached LEFT JOIN cycles ON member = successor
    WHERE successor NOT IN (FROM passing)
)
-- One that was split in several stays itself, since nothing says which of them an output belongs to.
FROM ends QUALIFY count(*) OVER (PARTITION BY ror) = 1 AND successor <> ror
