-- The organisations in the snapshot, as the most recently updated works describe them.
WITH mentions AS (
    SELECT 'institution' AS entity_type, updated_at, unnest(institution)
    FROM (
        SELECT updated_at, unnest(entry.institutions) AS institution
        FROM (SELECT updated_at, unnest(details.authorships) AS entry FROM {{ live_works }})
    )
    UNION ALL BY NAME
    SELECT 'funder' AS entity_type, updated_at, unnest(funder)
    FROM (SELECT updated_at, unnest(details.funders) AS funder FROM {{ live_works }})
    UNION ALL BY NAME
    SELECT 'publisher' AS entity_type, updated_at, unnest(details.publisher) FROM {{ live_works }}
),
forms AS (
    SELECT entity_type, id, display_name, ror, country_code, lineage, lineage_names,
        max(updated_at) AS updated_at
    FROM mentions GROUP BY ALL
)
SELECT
    entity_type,
    organisation_key(id, ror, display_name) AS entity_id,
    latest(real_name(id, display_name), updated_at) AS entity_name,
    latest(ror_url(ror), updated_at) AS ror,
    latest(upper(country_code), updated_at) AS country_code,
    as_set([ancestor FOR ancestor IN latest(lineage, updated_at) IF NOT stands_for_nobody(ancestor)]) AS lineage,
    -- For a publisher's parents, which need not be any work's publisher.
    latest(if(len(lineage_names) = len(lineage), list_zip(lineage, lineage_names), NULL), updated_at)
        AS named_lineage
FROM forms
WHERE entity_id IS NOT NULL
GROUP BY entity_type, entity_id
