-- The formulas of cohorts and scores.

-- The floor of a linearly interpolated percentile. `place` is its position in the sorted list, from
-- 0 and in hundredths. All in integers: in floating point it can land just under a whole number.
CREATE MACRO percentile_floor(sorted, place) AS (
    sorted[place // 100 + 1] * (100 - place % 100) + sorted[(place + 99) // 100 + 1] * (place % 100)
) // 100;

-- What is left of the top q% of n rows for each row at the cut.
CREATE MACRO tie_weight(n, q, rows_above, rows_below) AS
    (q * n - 100 * rows_above) / (100 * (n - rows_above - rows_below));

CREATE MACRO normalised_score(citations, cohort_mean) AS
    if(cohort_mean = 0, 1, citations / cohort_mean);

-- A row weighs 1 above its cohort's cut, the tie weight at it, and nothing below.
CREATE MACRO top_weight_sum(rows_above, rows_tied, weight) AS rows_above + rows_tied * weight;
