-- The few works that an article might take (method: Linking, 1).
SELECT work_number FROM {{ doi_works }}
UNION
SELECT number FROM {{ decided }} WHERE action = 'link'
{% if has_searches %}
UNION
SELECT work_number
FROM (
    SELECT work_number, publication_year, unnest([j.number FOR j IN journals]) AS source_number
    FROM {{ live_works }}
)
SEMI JOIN {{ searches }} USING (source_number, publication_year)
{% endif %}
