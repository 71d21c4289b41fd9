-- An output's publisher is the one that OpenAlex names, or else Crossref's.
WITH named AS (
    SELECT output_number,
        organisation_key(details.publisher.id, NULL, details.publisher.display_name) AS alias
    FROM {{ outputs }}
    UNION ALL
    SELECT output_number, min(publisher_key)
    FROM {{ crossref_records }} WHERE NOT has_publisher GROUP BY ALL
)
SELECT output_number, organisation
FROM named JOIN (
    SELECT organisation, unnest(aliases) AS alias FROM {{ organisations }} WHERE entity_type = 'publisher'
) USING (alias)
