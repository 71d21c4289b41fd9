-- "Outputs and access": each output's class and route.
WITH sourced AS (
    SELECT output_id, article_id, facts,
        status_of(unpaywall.access) IS NOT NULL AS is_in_unpaywall,
        if(is_in_unpaywall, unpaywall.access, facts.access) AS chosen,
        coalesce(unpaywall.journal_is_oa, facts.journal_is_oa) AS is_journal_open
    FROM {{ members }} LEFT JOIN {{ unpaywall }} AS unpaywall USING (doi)
),
judged AS (
    SELECT *,
        status_of(chosen) AS status,
        coalesce(status <> 'closed', chosen.is_oa) AS is_open,
        -- COKI's classes. Its "gold" includes hybrid and OpenAlex's does not, so neither word is used.
        CASE
            WHEN article_id IS NOT NULL OR status IN ('gold', 'diamond') OR (is_open AND is_journal_open)
                THEN 'oa_journal'
            WHEN status IN ('hybrid', 'bronze') THEN status
            WHEN status = 'green' THEN 'green_only'
            ELSE 'closed'
        END AS class,
        -- Unpaywall has no word for diamond and calls it gold, so its gold leaves OpenAlex's diamond.
        status = 'diamond' OR (status = 'gold' AND status_of(facts.access) = 'diamond') AS has_no_fees
    FROM sourced
)
SELECT
    output_id,
    -- An output is as open as its most open version.
    {{ classes }}[min(list_position({{ classes }}, class))] AS access_class,
    flag(bool_or(has_no_fees)) AS is_diamond,
    flag(bool_or(status = 'green' OR (class <> 'closed' AND chosen.has_repository_copy))) AS is_green,
    CASE
        WHEN access_class = 'closed' THEN 'closed'
        WHEN access_class = 'green_only' THEN 'other_platform_only'
        WHEN is_green THEN 'both'
        ELSE 'publisher_only'
    END AS access_route,
    CASE
        WHEN bool_or(is_in_unpaywall) THEN 'unpaywall'
        WHEN count(is_open) > 0 THEN 'openalex'
    END AS access_source
FROM judged
GROUP BY output_id
