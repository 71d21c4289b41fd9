-- What is summed or chosen over an output's versions.
WITH versions AS (
    SELECT openalex_url('W', work_number) AS output_id, 1 AS place, work_number, doi,
        details.access, is_retracted
    FROM {{ live_works }} ANTI JOIN {{ linked }} USING (work_number)
    WHERE publication_year IN {{ years }} AND NOT is_xpac
    UNION ALL
    SELECT output_id, place, work_number, doi, details.access, is_retracted
    FROM {{ live_works }} JOIN {{ linked }} USING (work_number)
    WHERE output_year IN {{ years }}
),
known AS (
    SELECT versions.* EXCLUDE (access), unpaywall.doi IS NOT NULL AS is_in_unpaywall,
        coalesce(unpaywall.access, versions.access) AS facts
    FROM versions LEFT JOIN {{ unpaywall }} AS unpaywall USING (doi)
),
judged AS (
    SELECT *,
        -- COKI's classes. Its "gold" includes hybrid and OpenAlex's does not, so neither word is used.
        CASE
            WHEN facts.is_in_doaj THEN 'oa_journal'
            WHEN facts.best_is_publisher AND facts.best_has_licence THEN 'hybrid'
            WHEN facts.best_is_publisher THEN 'bronze'
            WHEN facts.has_repository_copy THEN 'green_only'
            ELSE 'closed'
        END AS class
    FROM known
),
merged AS (
    SELECT
        output_id,
        -- An output is as open as its most open version.
        {{ classes }}[min(list_position({{ classes }}, class))] AS access_class,
        flag(bool_or(facts.has_repository_copy)) AS is_green,
        if(bool_or(is_in_unpaywall), 'unpaywall', 'openalex') AS access_source,
        flag(bool_or(is_retracted)) AS is_retracted,
    FROM judged GROUP BY output_id
),
-- By DOI, since two versions can share one.
by_doi AS (
    SELECT
        output_id,
        sum(citations_crossref)::BIGINT AS citations_crossref,
        coalesce(sum(cited.records_count), {{ 0 if 'opencitations' in given else none }})::BIGINT
            AS citations_opencitations,
        coalesce(sum(mentions), {{ 0 if 'crossref_events' in given else none }})::BIGINT AS mentions_count
    FROM (SELECT DISTINCT output_id, doi FROM versions WHERE doi IS NOT NULL AND {{ given | length > 0 }})
    LEFT JOIN {{ crossref }} USING (doi)
    LEFT JOIN {{ opencitations }} AS cited USING (doi)
    LEFT JOIN (SELECT doi, sum(records_count) AS mentions FROM {{ crossref_events }} GROUP BY doi) USING (doi)
    GROUP BY output_id
)
SELECT *,
    CASE
        WHEN access_class = 'closed' THEN 'closed'
        WHEN access_class = 'green_only' THEN 'other_platform_only'
        WHEN is_green THEN 'both'
        ELSE 'publisher_only'
    END AS access_route
FROM merged LEFT JOIN by_doi USING (output_id)
