WITH totals AS (
    SELECT topic_id, publication_year, entity_type, entity_id,
        min(topic) AS topic,
        min(entity_name) AS entity_name,
        min(reference_set) AS reference_set,
        count(top_10pct_all_time_weight) AS scored_count,
        round(coalesce(stable_sum(top_10pct_all_time_weight), 0), 9) AS top_10pct_weight,
        sum(citations_openalex) AS citations_openalex,
        count(*) AS outputs_count,
        100 * count(*) FILTER (access_class <> 'closed') / count(*) AS open_pct
    FROM {{ bridge }} JOIN {{ outputs }} USING (output_id, publication_year)
    WHERE entity_type IN ('author', 'institution') AND topic_id IS NOT NULL
    GROUP BY topic_id, publication_year, entity_type, entity_id
),
ranked AS (
    SELECT *,
        rank() OVER (rivals ORDER BY top_10pct_weight DESC, citations_openalex DESC) AS rank_by_top_weight,
        rank() OVER (rivals ORDER BY citations_openalex DESC, top_10pct_weight DESC) AS rank_by_citations
    FROM totals
    -- Nobody leads a topic without a citation in it.
    WHERE citations_openalex > 0
    WINDOW rivals AS (PARTITION BY topic_id, publication_year, entity_type)
    QUALIFY least(rank_by_top_weight, rank_by_citations) <= {{ leaders }}
)
-- Against a baselines file the rivals are missing, and so may be the cohorts.
SELECT * REPLACE (
    if(reference_set = 'baselines', NULL, rank_by_top_weight) AS rank_by_top_weight,
    if(reference_set = 'baselines', NULL, rank_by_citations) AS rank_by_citations,
    if(reference_set = 'baselines' AND scored_count = 0, NULL, top_10pct_weight) AS top_10pct_weight
)
FROM ranked
