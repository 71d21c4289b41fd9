-- Each ROR id with itself, its parents, their parents and so on. A withdrawn parent is its successor.
WITH RECURSIVE parents AS (
    SELECT child, coalesce(successor, ror) AS parent
    FROM (SELECT ror AS child, unnest(parents) AS ror FROM {{ ror }})
    LEFT JOIN {{ successors }} USING (ror)
    WHERE parent IN (SELECT ror FROM {{ ror }})  -- some ids dangle
),
-- UNION, unlike UNION ALL, ends at a cycle.
reached(ror, ancestor) AS (
    SELECT ror, ror FROM {{ ror }}
    UNION
    SELECT ror, parent FROM reached JOIN parents ON child = ancestor
)
FROM reached
