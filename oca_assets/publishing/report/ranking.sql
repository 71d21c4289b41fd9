-- One year's ranking at one level, as the JSON that journal_lists.js reads.
SELECT json_object(
    'files', (SELECT coalesce(json_group_object(id, file), '{}') FROM (FROM {{ categories }} ORDER BY id)),
    'rows', coalesce(list(json_array(
        position, scielo_collection, journal_country, diamond_pct,
        journal_publications_count, is_comparable, {% include "publishing/report/figures.sql" %}
    ) ORDER BY position), [])
)::VARCHAR
FROM {{ scores }} JOIN {{ listed }} USING (journal_id) LEFT JOIN {{ access }} USING (position, publication_year)
