-- A journal's rows of all the period's years are one unit, each scored in its own year's cohort
-- ("The method" in docs/evaluate.md). Within a cohort the scores of a journal's rows have the mean
-- that `metrics` gives, so no row is read.
WITH in_cohorts AS (
    SELECT *, journal_publications_count AS n,
        top_10pct_{{ span.name }}_fractional_share_pct AS top_share,
        -- A cohort has top weights wherever it has scores.
        if(top_share IS NULL, NULL, normalised_score(
            journal_citations_mean{{ span.suffix }}, category_citations_mean{{ span.suffix }}
        )) AS score
    FROM {{ metrics }}
)
SELECT
    journal_id,
    -- As the latest year that says anything describes it.
    arg_max(
        COLUMNS([
            'journal_title', 'journal_issn', 'journal_publisher', 'journal_country', 'scielo_collection'
        ]),
        publication_year
    ),
    max(is_scielo) AS is_scielo,
    count(DISTINCT publication_year) AS publication_years_count,
    sum(n)::BIGINT AS journal_publications_count,
    flag(sum(n) >= {{ min_publications }}) AS is_comparable,
    pooled_mean(score, n) AS mncs,
    pooled_mean(top_share, n) AS pp_top_10pct
FROM in_cohorts
GROUP BY journal_id
