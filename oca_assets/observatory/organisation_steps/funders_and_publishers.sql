-- Crossref's funders and publishers are OpenAlex's where they share a ROR id, or a name that only
-- one of OpenAlex's has. Otherwise each stands under Crossref's own key.
WITH named AS (
    SELECT * EXCLUDE (successor) REPLACE (coalesce(successor, ror) AS ror)
    FROM {{ named }} LEFT JOIN {{ successors }} USING (ror)
    WHERE entity_type <> 'institution'
),
-- The ROR id that each of Crossref's keys stands for.
registered AS (
    SELECT key, coalesce(successor, ror) AS ror
    FROM (SELECT ror, unnest(list_append(funder_dois, ror)) AS key FROM {{ ror }})
    LEFT JOIN {{ successors }} USING (ror)
),
spellings AS (
    SELECT entity_type, key, name, count(*) AS uses
    FROM (
        SELECT 'funder' AS entity_type, unnest(funder) FROM (SELECT unnest(funders) AS funder FROM {{ crossref }})
        UNION ALL
        SELECT 'publisher', publisher_key, publisher FROM {{ crossref }} WHERE publisher_key IS NOT NULL
    )
    GROUP BY ALL
),
of_crossref AS (
    SELECT entity_type, key, arg_max(name, (uses, name)) AS name,
        coalesce(min(ror), ror_url(key)) AS ror
    FROM spellings LEFT JOIN registered USING (key)
    GROUP BY entity_type, key
),
by_ror AS (SELECT entity_type, ror, min(entity_id) AS id FROM named GROUP BY ALL),
by_name AS (
    SELECT entity_type, lower(entity_name) AS lower_name, min(entity_id) AS id, min(ror) AS own_ror
    FROM named GROUP BY ALL HAVING count(*) = 1
),
members AS (
    SELECT entity_type, entity_id, entity_id AS alias, entity_name, ror, 0 AS precedence FROM named
    UNION ALL
    SELECT c.entity_type, coalesce(by_ror.id, by_name.id, c.ror, key), key, name, c.ror, 1
    FROM of_crossref AS c
    LEFT JOIN by_ror USING (entity_type, ror)
    -- Two countries can each have a "Ministry of Health".
    LEFT JOIN by_name ON by_name.entity_type = c.entity_type AND lower_name = lower(name)
        AND coalesce(own_ror = c.ror, true)
)
SELECT entity_type, entity_id,
    arg_min(entity_name, (precedence, entity_name)) AS entity_name,
    arg_min(ror, (precedence, ror)) AS ror,
    as_set(list(alias)) AS aliases,
    []::VARCHAR[] AS former_rors
FROM members
GROUP BY entity_type, entity_id
