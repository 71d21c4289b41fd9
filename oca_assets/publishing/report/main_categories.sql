-- A journal's number of categories at each level and its largest ones, over all the report's years.
SELECT position, category_level,
    json_array(count(*), max_by(json_array(category_label, works), (works, category_label), {{ most }})) AS main
FROM (
    SELECT position, category_level, category_openalex_id,
        sum(journal_publications_count)::BIGINT AS works
    FROM {{ metrics }} JOIN {{ journals }} USING (journal_id)
    GROUP BY position, category_level, category_openalex_id
) JOIN {{ labels }} USING (category_level, category_openalex_id)
GROUP BY ALL
