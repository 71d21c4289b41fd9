-- The formulas of "Field-normalised scores" in docs/method.md.

CREATE MACRO normalised_score(citations, cohort_mean) AS
    if(cohort_mean = 0, 1, citations / cohort_mean);

-- A row weighs 1 above its cohort's cut, the tie weight at it, and nothing below.
CREATE MACRO top_weight_sum(rows_above, rows_tied, weight) AS rows_above + rows_tied * weight;

-- A unit's MNCS from its rows' scores, and its PP(top x) from their top weights: a mean of ratios,
-- never a ratio of sums. A row without a `weight` is not in the unit. If a row in it has no value,
-- the unit has no mean.
CREATE MACRO unit_mean(value, weight) AS
    if(count(value * weight) < count(weight), NULL, stable_sum(value * weight) / stable_sum(weight));

-- The same from the means and sizes of its parts. Rounding makes units whose means are equal tie.
CREATE MACRO pooled_mean(mean, size) AS round(unit_mean(mean, size), 12);

-- The ends of an interval are rounded. That must neither leave the estimate outside them, nor give
-- width to an interval that has none, which would put a unit below those that it ties with.
CREATE MACRO lower_end(estimate, lower, upper) AS
    CASE WHEN lower = upper OR estimate < lower THEN estimate WHEN estimate >= lower THEN lower END;
CREATE MACRO upper_end(estimate, lower, upper) AS
    CASE WHEN lower = upper OR estimate > upper THEN estimate WHEN estimate <= upper THEN upper END;

-- For the checks: the mean over several journals' rows, from each journal's own. One null makes it null.
CREATE MACRO mean_of_journals(mean, size) AS
    if(count(mean) = count(*), weighted_avg(mean, size), NULL);

-- A journal's collections in one year ("Journals" in docs/method.md): the workbook's or, where that
-- is silent, those of its articles of that year.
CREATE MACRO collections_in_year(is_scielo, is_active, listed, of_articles) AS CASE
    WHEN is_scielo = 0 OR is_active = 0 THEN NULL
    WHEN is_scielo = 1 OR of_articles IS NOT NULL THEN coalesce(listed, of_articles)
END;
