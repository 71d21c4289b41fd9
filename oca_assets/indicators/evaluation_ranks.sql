-- Ranks and quartiles ("The method" in docs/evaluate.md). R is one more than the number of other
-- journals above a value, N the number ranked in the category, and the quartile ⌈4R/N⌉.
-- Fewer than four journals have no quarters.
WITH rivals AS MATERIALIZED (
    SELECT category_openalex_id, journal_id, mncs,
        count(*) OVER (PARTITION BY category_openalex_id) AS ranked_journals_count,
        count(*) OVER (PARTITION BY category_openalex_id ORDER BY mncs DESC) AS at_or_above
    FROM {{ categories }} JOIN {{ journals }} USING (journal_id)
    WHERE {{ has_rivals }} AND is_comparable = 1 AND mncs IS NOT NULL
        AND category_openalex_id IS NOT NULL
),

shown AS MATERIALIZED (
    SELECT journals.*,
        {% for name in ('mncs', 'pp_top_10pct') %}
        {% set lower, upper = (name ~ '_' ~ span.name ~ '_lower') | name, (name ~ '_' ~ span.name ~ '_upper') | name %}
        lower_end({{ name | name }}, {{ lower }}, {{ upper }}) AS {{ (name ~ '_lower') | name }},
        upper_end({{ name | name }}, {{ lower }}, {{ upper }}) AS {{ (name ~ '_upper') | name }},
        {% endfor %}
    FROM {{ journals }} AS journals JOIN {{ intervals }} USING (journal_id)
),

-- The journal at its estimate and at each end of its interval, the others staying as they are.
trials AS (
    SELECT category_openalex_id, journal_id, ranked_journals_count, shown.mncs AS own,
        unnest(['estimate', 'best', 'worst']) AS trial,
        unnest([shown.mncs, mncs_upper, mncs_lower]) AS value
    FROM rivals JOIN shown USING (journal_id)
),
ranked AS (
    SELECT trials.*,
        1 + coalesce(next_above.at_or_above, 0) - flag(own > value) AS rank,
        trials.ranked_journals_count AS n,
        if(n < 4, NULL, (4 * rank + n - 1) // n)::INTEGER AS quartile
    FROM trials ASOF LEFT JOIN rivals AS next_above
        ON trials.category_openalex_id = next_above.category_openalex_id AND value < next_above.mncs
),
ranks AS (
    SELECT category_openalex_id, journal_id, ranked_journals_count,
        max(rank) FILTER (trial = 'estimate') AS rank,
        max(quartile) FILTER (trial = 'estimate') AS quartile,
        max(quartile) FILTER (trial = 'best') AS quartile_best,
        max(quartile) FILTER (trial = 'worst') AS quartile_worst
    FROM ranked GROUP BY ALL
)
SELECT *,
    CASE
        WHEN mncs IS NULL THEN 'no_score'
        WHEN is_comparable = 0 THEN 'too_few_publications'
        WHEN category_openalex_id IS NULL THEN 'no_category'
        WHEN rank IS NULL THEN 'baselines'
    END AS unranked_reason
FROM shown JOIN {{ categories }} USING (journal_id) LEFT JOIN ranks USING (journal_id, category_openalex_id)
