-- A journal's largest categories at each level, over all the report's years.
SELECT position, category_level, max_by(json_array(name, works), (works, name), {{ most }}) AS main
FROM (
    SELECT position, category_level, arg_max(category_id, publication_year) AS name,
        sum(journal_publications_count)::BIGINT AS works
    FROM {{ metrics }} JOIN {{ journals }} USING (journal_id)
    GROUP BY position, category_level, category_openalex_id
)
GROUP BY ALL
