-- The leaders of some topics, among the entities of one kind. `category` is a topic in one year.
WITH totals AS (
    SELECT category, entity_number,
        count(top_10pct_all_time_weight) AS scored_count,
        round(coalesce(stable_sum(top_10pct_all_time_weight), 0), 9) AS top_10pct_weight,
        sum(citations_openalex)::BIGINT AS citations_openalex,
        count(*) AS outputs_count,
        100 * count(nullif(is_open, false)) / count(*) AS open_pct
    FROM {{ bridge }} JOIN {{ outputs }} USING (output_number)
    GROUP BY category, entity_number
)
SELECT *,
    rank() OVER (rivals ORDER BY top_10pct_weight DESC, citations_openalex DESC) AS rank_by_top_weight,
    rank() OVER (rivals ORDER BY citations_openalex DESC, top_10pct_weight DESC) AS rank_by_citations
FROM totals
-- Nobody leads a topic without a citation in it.
WHERE citations_openalex > 0
WINDOW rivals AS (PARTITION BY category)
QUALIFY least(rank_by_top_weight, rank_by_citations) <= {{ leaders }}
