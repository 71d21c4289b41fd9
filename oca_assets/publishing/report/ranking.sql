-- One year's ranking at one level, as the JSON that index.js reads.
SELECT json_object(
    'categories', (SELECT coalesce(list(json_array(id, name, file) ORDER BY name, id), []) FROM {{ categories }}),
    'places', coalesce(list(json_array(position, scores.scielo_collection, scores.journal_country) ORDER BY position), []),
    'rows', coalesce(list(json_array(
        position, journal_publications_count, is_comparable, {% include "publishing/report/figures.sql" %}
    ) ORDER BY position), [])
)::VARCHAR
FROM {{ scores }} AS scores JOIN {{ journals }} USING (journal_id)
