-- The funders that OpenAlex or Crossref names.
WITH named AS (
    SELECT output_id, publication_year,
        unnest([organisation_key(f.id, f.ror, f.display_name) FOR f IN details.funders]) AS alias
    FROM {{ outputs }}
    UNION ALL
    SELECT output_id, publication_year, unnest(funders).key FROM {{ crossref_records }}
)
SELECT DISTINCT output_id, publication_year, entity_id, entity_name, ror
FROM named JOIN (SELECT *, unnest(aliases) AS alias FROM {{ funders }}) USING (alias)
