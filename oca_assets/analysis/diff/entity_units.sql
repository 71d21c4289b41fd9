-- The countries or the institutions over a period, by fractional MNCS, with the columns that
-- journals are ranked by.
SELECT
    entity_id AS journal_id,
    arg_max(entity_name, publication_year) AS journal_title,
    NULL::INTEGER AS is_scielo,
    flag(sum(weighted_count) >= {{ min_publications }}) AS is_comparable,
    pooled_mean(fractional_mncs_{{ span.name }}, nullif(fractional_scored_count, 0)) AS mncs,
    pooled_mean(fractional_pp_top_10pct_{{ span.name }}, nullif(fractional_scored_count, 0)) AS pp_top_10pct
FROM {{ metrics }}
WHERE entity_type = {{ kind }}
GROUP BY entity_id
