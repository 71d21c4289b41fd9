-- The funders that OpenAlex or Crossref names.
WITH named AS (
    SELECT output_number,
        unnest([organisation_key(f.id, f.ror, f.display_name) FOR f IN details.funders]) AS alias
    FROM {{ outputs }}
    UNION ALL
    SELECT output_number, unnest(funders).key FROM {{ crossref_records }}
)
SELECT output_number, organisation
FROM named JOIN (
    SELECT organisation, unnest(aliases) AS alias FROM {{ organisations }} WHERE entity_type = 'funder'
) USING (alias)
