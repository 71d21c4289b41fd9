-- An output's publisher is the one that OpenAlex names, or else Crossref's.
WITH named AS (
    SELECT output_id, publication_year,
        organisation_key(details.publisher.id, NULL, details.publisher.display_name) AS alias
    FROM {{ outputs }}
    UNION ALL
    SELECT output_id, publication_year, min(publisher_key)
    FROM {{ crossref_records }} WHERE openalex_publisher IS NULL GROUP BY ALL
)
SELECT DISTINCT output_id, publication_year, entity_id, entity_name, ror
FROM named JOIN (SELECT *, unnest(aliases) AS alias FROM {{ publishers }}) USING (alias)
