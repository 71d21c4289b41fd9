-- One year's ranking at one level, as the JSON that lists/ranking.js reads.
SELECT json_object(
    'files', (SELECT coalesce(json_group_object(id, file), '{}') FROM (FROM {{ categories }} ORDER BY id)),
    'rows', coalesce(list(json_array(
        position, collections, country, access, retracted,
        journal_publications_count, is_comparable, {% include "publishing/report/figures.sql" %}
    ) ORDER BY position), [])
)::VARCHAR
FROM (SELECT *, publication_year AS year FROM {{ scores }}) JOIN {{ listed }} USING (journal_id)
JOIN {{ shared.memberships }} USING (position, year)
LEFT JOIN {{ shared.access }} USING (position, publication_year)
LEFT JOIN {{ shared.retractions }} USING (position, year)
