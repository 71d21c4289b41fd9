-- Each journal's community, numbered from 0, is its main field: the one with most of its outputs of
-- all years, and of equals the lowest. The journals that have no field make one community.
SELECT journal_number, dense_rank() OVER (ORDER BY main_field) - 1 AS community
FROM (
    SELECT journal_number, arg_min(field_number, (-outputs, field_number)) AS main_field
    FROM (
        SELECT journal_number, field_number, count(*) AS outputs
        FROM {{ nodes }} WHERE journal_number IS NOT NULL GROUP BY ALL
    )
    GROUP BY ALL
)
