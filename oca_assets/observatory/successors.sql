-- An institution that ROR has withdrawn counts as its successor. One row for each such `ror`.
WITH RECURSIVE steps AS (SELECT ror, unnest(successors) AS successor FROM {{ ror }}),
-- A successor can be withdrawn in its turn. UNION, unlike UNION ALL, ends at a cycle.
reached(ror, successor) AS (
    FROM steps
    UNION
    SELECT reached.ror, steps.successor FROM reached JOIN steps ON steps.ror = reached.successor
),
resolved AS (
    SELECT ror,
        list(successor) FILTER (successor NOT IN (SELECT ror FROM steps)) AS ends,
        min(successor) FILTER (successor IN (SELECT ror FROM reached WHERE ror = successor))
            AS lowest_in_cycle
    FROM reached
    GROUP BY ror
)
-- Records that only lead to each other are one, under the lowest id. One that was split in several
-- stays itself, since nothing says which of them an output belongs to.
SELECT ror, coalesce(ends[1], lowest_in_cycle) AS successor
FROM resolved
WHERE coalesce(len(ends), 0) <= 1 AND successor <> ror
