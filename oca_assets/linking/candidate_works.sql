-- The few works that an article might take. They are found by narrow columns, and only then read whole.
SELECT * EXCLUDE (details, location_dois)
FROM {{ live_works }}
SEMI JOIN (
    SELECT work_number FROM {{ doi_works }}
    UNION ALL
    SELECT number FROM {{ decided }} WHERE action = 'link'
    {% if has_searches %}
    UNION ALL
    SELECT work_number
    FROM (
        SELECT work_number, publication_year, unnest([j.number FOR j IN journals]) AS source_number
        FROM {{ live_works }}
    )
    SEMI JOIN {{ searches }} USING (source_number, publication_year)
    {% endif %}
) USING (work_number)
