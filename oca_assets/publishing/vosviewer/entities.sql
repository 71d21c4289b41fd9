-- The countries, institutions or funders. Those with most outputs are kept first.
SELECT entity_id AS item,
    sum(outputs_count) AS priority,
    arg_max(entity_name, publication_year) AS label,
    if(starts_with(entity_id, 'https://'), entity_id, NULL) AS url,
    sum(outputs_count)::BIGINT AS "weight<Outputs>",
    sum(citations_openalex)::BIGINT AS "weight<Citations>",
    100 * sum(open_count) / sum(outputs_count) AS "score<open_pct>"
FROM {{ metrics }}
GROUP BY entity_id
