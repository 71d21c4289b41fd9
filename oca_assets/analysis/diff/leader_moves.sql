-- Each topic leader's rank by top-10% weight in two sets of results. A null rank is one outside the list.
SELECT
    coalesce(new.topic, old.topic) AS topic,
    publication_year,
    entity_type,
    entity_id,
    coalesce(new.entity_name, old.entity_name, entity_id) AS name,
    old.rank_by_top_weight AS old_rank,
    new.rank_by_top_weight AS new_rank,
    -- A difference of reciprocals, so that 9th to 2nd matters more than 24th to 17th.
    coalesce(1 / new_rank, 0) - coalesce(1 / old_rank, 0) AS rise,
    abs(coalesce(new.top_10pct_weight, 0) - coalesce(old.top_10pct_weight, 0)) AS weight_change,
    flag(list_contains({{ provisional }}::INTEGER[], publication_year)) AS is_provisional
FROM {{ old }} AS old FULL JOIN {{ new }} AS new
    USING (topic_id, publication_year, entity_type, entity_id)
