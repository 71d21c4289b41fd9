-- Small helpers that any query may use.

-- Sorted, without repeats or nulls; an empty list for NULL.
CREATE MACRO as_set(items) AS list_sort(list_distinct(coalesce(items, [])));

CREATE MACRO flag(condition) AS coalesce(condition, false)::INTEGER;

-- Floating-point addition depends on the order of the rows; integer addition does not.
CREATE MACRO stable_sum(x) AS sum((x * 2 ** 56)::HUGEINT) / 2 ** 56;

-- As count_if, in a fraction of the time.
CREATE MACRO how_many(condition) AS count(nullif(condition, false));

-- As round(x, digits), which works out the power again for every row.
CREATE MACRO rounded(x, digits) AS round(x * 10 ** digits) / 10 ** digits;

-- The value in the most recently updated row that has one; of equals, the last in sort order.
CREATE MACRO latest(value, updated_at) AS
    (max({moment: coalesce(updated_at, '-infinity'), value: value}) FILTER (value IS NOT NULL)).value;
