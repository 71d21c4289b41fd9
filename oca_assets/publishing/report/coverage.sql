-- One year's coverage, as the JSON that index.js reads.
SELECT to_json(coalesce(list(json_array(
    page, coverage.journal_title, array_to_string(journal_issns, ', '), coverage.scielo_collection,
    articles_count, matched_count, round(coverage_pct, 1),
    {% for reason in reasons %}{{ ('unmatched_' ~ reason ~ '_count') | name }}, {% endfor %}
) ORDER BY journal_key, coverage.scielo_collection), []))::VARCHAR
FROM {{ coverage }} AS coverage LEFT JOIN {{ journals }} USING (journal_id)
