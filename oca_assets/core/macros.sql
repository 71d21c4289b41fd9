-- Small helpers that any query may use.

-- Sorted, without repeats or nulls; an empty list for NULL.
CREATE MACRO as_set(items) AS list_sort(list_distinct(coalesce(items, [])));

CREATE MACRO flag(condition) AS coalesce(condition, false)::INTEGER;

-- Floating-point addition depends on the order of the rows; integer addition does not.
CREATE MACRO stable_sum(x) AS sum((x * 68719476736)::HUGEINT) / 68719476736;
-- The same in half the time, for terms below 100 million, such as one work's weight or score.
CREATE MACRO stable_sum_of_small(x) AS sum((x * 68719476736)::BIGINT) / 68719476736;

-- As round(x, digits), which works out the power again for every row.
CREATE MACRO rounded(x, digits) AS round(x * 10 ** digits) / 10 ** digits;

-- The value in the most recently updated row that has one; of equals, the last in sort order.
CREATE MACRO latest(value, updated_at) AS
    (max({moment: coalesce(updated_at, '-infinity'), value: value}) FILTER (value IS NOT NULL)).value;
