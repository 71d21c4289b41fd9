-- Every article that has a claim on a work, among all live works of any type and year.
WITH article_dois AS MATERIALIZED (
    SELECT article_id, doi, list_contains(main_dois, doi) AS is_main_doi
    FROM (SELECT article_id, main_dois, unnest(dois) AS doi FROM {{ articles }})
),
claims AS (
    SELECT work_number, article_id, doi, is_main_doi, 'doi' AS linked_by
    FROM {{ live_works }} JOIN article_dois USING (doi)

    UNION ALL
    SELECT work_number, article_id, doi, is_main_doi, 'location_doi'
    FROM (SELECT work_number, unnest(location_dois) AS doi FROM {{ live_works }})
    JOIN article_dois USING (doi)

    UNION ALL
    SELECT number, article_id, NULL, false, 'correction'
    FROM {{ decided }} WHERE action = 'link' AND article_id IS NOT NULL
)
SELECT
    *,
    list_position(['correction', 'doi', 'location_doi'], linked_by) AS precedence,
    EXISTS (
        FROM {{ decided }} AS entry
        WHERE action = 'unlink' AND number = work_number AND entry.article_id = claims.article_id
    ) AS is_unlinked
FROM claims
QUALIFY row_number() OVER (
    PARTITION BY work_number, article_id ORDER BY precedence, is_main_doi DESC, doi
) = 1
