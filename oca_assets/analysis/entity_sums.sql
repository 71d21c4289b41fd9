-- What an entity's figures are ratios of (docs/observatory.md): in each year, and last in all of them.
SELECT
    publication_year AS year,
    count(*) AS outputs,
    count(*) FILTER (access_class <> 'closed') AS open,
    count(*) FILTER (countries_count > 0) AS with_country,
    count(*) FILTER (countries_count >= 2) AS international,
    count(*) FILTER (is_inherited = 1) AS inherited,
    stable_sum(fractional_weight) AS weight,
    count(score) AS scored,
    stable_sum(score) AS scores,
    stable_sum(top_10pct_weight) AS top_weights,
    count(fractional_weight * score) AS weighted,
    stable_sum(if(score IS NULL, NULL, fractional_weight)) AS scored_weight,
    stable_sum(fractional_weight * score) AS weighted_scores,
    stable_sum(fractional_weight * top_10pct_weight) AS weighted_top_weights
FROM {{ outputs }}
GROUP BY ROLLUP (publication_year)
ORDER BY year NULLS LAST
