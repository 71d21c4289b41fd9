-- The formulas of "Field-normalised scores" in docs/method.md.

CREATE MACRO normalised_score(citations, cohort_mean) AS
    if(cohort_mean = 0, 1, citations / cohort_mean);

-- A row weighs 1 above its cohort's cut, the tie weight at it, and nothing below.
CREATE MACRO top_weight_sum(rows_above, rows_tied, weight) AS rows_above + rows_tied * weight;

-- A unit's MNCS from the sum of its rows' scores, and its PP(top x) from that of their top weights:
-- a mean of ratios, never a ratio of sums. `size` is the number of those rows or, with fractional
-- counting, their weight.
CREATE MACRO unit_mean(total, size) AS total / nullif(size, 0);

-- The same as an aggregate, over the rows that have a value.
CREATE MACRO mean_over_rows(value) AS unit_mean(stable_sum(value), count(value));

-- For the checks: the mean over several journals' rows, from each journal's own. One null makes it null.
CREATE MACRO mean_of_journals(mean, size) AS
    if(count(mean) = count(*), weighted_avg(mean, size), NULL);

-- A unit's mean from the means and sizes of its parts. One null makes it null. The sum keeps a
-- double's precision and is then rounded, so that units whose means are equal get one number, and tie.
CREATE MACRO pooled_mean(mean, size) AS if(
    count(mean) < count(*), NULL,
    round(unit_mean(stable_sum(size * mean * 2 ** 20) / 2 ** 20, sum(size)), 12)
);

-- A journal's collections in one year ("Journals" in docs/method.md): the workbook's or, where that
-- is silent, those of its articles of that year.
CREATE MACRO collections_in_year(is_scielo, is_active, listed, of_articles) AS CASE
    WHEN is_scielo = 0 OR is_active = 0 THEN NULL
    WHEN is_scielo = 1 OR of_articles IS NOT NULL THEN coalesce(listed, of_articles)
END;
