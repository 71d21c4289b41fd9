-- The leaders of some topics, among the entities of one kind. `category` is a topic in one year.
WITH everyone AS MATERIALIZED (
    SELECT category, entity_number,
        rounded(stable_sum(top_10pct_all_time_weight), 9) AS top_10pct_weight,
        sum(citations_openalex)::BIGINT AS citations_openalex,
        count(*) AS outputs_count,
        100 * how_many(is_open) / count(*) AS open_pct
    FROM {{ output_entities }} JOIN {{ outputs }} USING (output_number)
    GROUP BY category, entity_number
),

-- Nobody leads a topic without a top weight in it. In an uncited cohort everyone has one.
totals AS NOT MATERIALIZED (FROM everyone WHERE top_10pct_weight > 0 AND citations_openalex > 0),
-- Most entities tie with many others, so it is the ties that are sorted.
ranks AS (
    SELECT category, top_10pct_weight, citations_openalex,
        1 + sum(tied) OVER (rivals ORDER BY top_10pct_weight DESC, citations_openalex DESC) - tied
            AS rank_by_top_weight,
        1 + sum(tied) OVER (rivals ORDER BY citations_openalex DESC, top_10pct_weight DESC) - tied
            AS rank_by_citations
    FROM (SELECT category, top_10pct_weight, citations_openalex, count(*) AS tied FROM totals GROUP BY ALL)
    WINDOW rivals AS (PARTITION BY category)
    QUALIFY least(rank_by_top_weight, rank_by_citations) <= {{ leaders }}
)
FROM totals JOIN ranks USING (category, top_10pct_weight, citations_openalex)
JOIN (SELECT category, count(*) AS rivals_count FROM everyone GROUP BY category) USING (category)
